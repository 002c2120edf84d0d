-- One row per indicator, hospital and month, with the stays whose patient is next seen after that month's end, and
-- within 60 days. A month with very few is one after which the patients' identifiers changed. The stays are out of the
-- number that the months on either side would give, whichever is lower, so that a trend or a step is not taken for a
-- break.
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
        count(*) as stays,
        count_if((next_discharged between last_day(discharged) + 1 and discharged + 60) is true) as total
    from stays
    cross join extract_span
    where hospital is not null and last_day(discharged) + 60 <= covered_to
    group by all
),

usual as (
    select
        month,
        least(
            median(sum(total) / sum(stays)) over (order by month rows between 4 preceding and 1 preceding),
            median(sum(total) / sum(stays)) over (order by month rows between 1 following and 4 following)
        )::decimal(10, 9) as usual_share
    from counted
    group by month
)

select indicator, unit, month, 'patient_id' as column_name, total, stays * usual_share as cases
from counted
inner join usual using (month)
cross join linking_indicators
anti join variations using (indicator)
