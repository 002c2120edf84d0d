-- Monthly counts that can reveal a change of patients' identifiers, which hides readmissions and earlier stays. There
-- is one row per indicator, hospital (`unit`) and month. `total` is the stays whose patient is next discharged after
-- that month's end, and within 60 days. `cases` is the number that would be usual. recording_changes looks for a month
-- with far fewer, after which the identifiers probably changed.
-- Empty unless an indicator uses: outcome.readmission or cohort.first_in_years.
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
        -- Take the lower of the months before and the months after, so that a trend or a step is not taken for a break.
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
-- Repeat the rows for each indicator that follows patients, except the copies made for a sensitivity analysis.
cross join linking_indicators
anti join variations using (indicator)
