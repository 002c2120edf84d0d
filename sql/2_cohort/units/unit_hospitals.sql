-- One row per unit and hospital in which it has cases. A region holds the whole of a hospital, and a ward a part.
select
    indicator,
    unit,
    hospital,
    count(*) as cases,
    count(*) over (partition by indicator, hospital) = 1 as is_whole_hospital
from cases
group by indicator, unit, hospital
