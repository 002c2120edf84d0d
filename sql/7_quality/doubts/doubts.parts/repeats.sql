-- Each period without its repeated_cases.
with repeats as (
    select period_id, count(*) as copies, sum(scored_cases.observed) as events, sum(exact_expected)::double as risks
    from repeated_cases
    inner join scored_cases using (case_key, indicator)
    inner join judged_periods using (indicator, unit)
    where
        discharged between from_date and to_date
        and (judged_periods.diagnosis_group <> scored_cases.diagnosis_group) is not true
    group by period_id
)

select
    period_id,
    'repeated_episodes' as doubt,
    format('Without the {:,} episodes that look like second copies', copies) as words,
    observed - events as observed_without,
    expected - risks as expected_without
from repeats
inner join judged_periods using (period_id)
