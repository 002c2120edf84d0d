-- One row per indicator and diagnosis that the baseline lacked, such as a new disease, once it is common enough for a
-- period effect of its own. That is from the month (`new_from`) by which it has had half of `min_group_events`, the
-- events that a diagnosis group needs for a model, or ten times that number of cases.
-- Empty unless an indicator uses: risk.by_diagnosis.
with months as (
    select
        indicator,
        new_category,
        date_trunc('month', discharged)::date as month,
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
    min(month) filter (where 2 * events_so_far >= min_group_events or cases_so_far >= 10 * min_group_events) as new_from
from months
inner join risk_definitions using (indicator)
group by all
having new_from is not null
