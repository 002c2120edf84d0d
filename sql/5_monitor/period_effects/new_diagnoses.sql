-- Finds diagnoses that the baseline lacked, such as a new disease. The risk model knows nothing of them, so once one is
-- common enough, charts adjust for its results at all units separately (a period effect of its own). One row per
-- indicator and such diagnosis (`new_category`), with the month from which that applies (`new_from`).
-- Empty unless an indicator uses: risk.by_diagnosis.
with months as (
    select
        indicator,
        new_category,
        date_trunc('month', discharged)::date as month,
        -- The diagnosis group whose risk model its cases are given.
        min(diagnosis_group) as scored_as,
        count(*) as cases,
        sum(observed) as events,
        sum(count(*)) over so_far as cases_so_far,
        sum(sum(observed)) over so_far as events_so_far
    from scored_cases
    where new_category is not null
    group by indicator, new_category, month
    window so_far as (partition by indicator, new_category order by month)
)

select
    indicator,
    new_category,
    min(scored_as) as scored_as,
    sum(cases)::bigint as all_cases,
    sum(events)::bigint as all_events,
    -- `min_group_events` is the events that a diagnosis group needs for a model. Half of that is enough here, and so is
    -- ten times as many cases.
    min(month) filter (where 2 * events_so_far >= min_group_events or cases_so_far >= 10 * min_group_events) as new_from
from months
inner join risk_definitions using (indicator)
group by all
having new_from is not null
