-- The share of a month's stays whose patient is next seen after that month's end, and within 60 days.
-- Needs: outcome.readmission or cohort.first_in_years.
with stays as (
    select hospital, discharged, lead(discharged) over (partition by patient_id order by discharged) as next_discharged
    from episodes
    where patient_id is not null
),

counted as (
    select
        hospital as unit,
        date_trunc('month', discharged)::date as month,
        count(*) as cases,
        count_if((next_discharged between last_day(discharged) + 1 and discharged + 60) is true) as total
    from stays
    cross join extract_span
    where hospital is not null and last_day(discharged) + 60 <= covered_to
    group by all
)

select indicator, counted.*, 'patient_id' as column_name
from counted
cross join linking_indicators
anti join variations using (indicator)
