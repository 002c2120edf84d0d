-- One row per indicator of vladdb.toml, and one per diagnosis group that has charts of its own.
with totals as (
    select indicator as base_indicator, diagnosis_group, sum(cases)::bigint as cases, sum(events)::bigint as events
    from pattern_counts
    group by all
)

select * from defined_indicators

union all by name

select
    group_indicators.indicator,
    whole.title || ': ' || group_title as title,
    whole.* exclude (indicator, title, cases, events),
    coalesce(totals.cases, 0) as cases,
    coalesce(totals.events, 0) as events,
    base_indicator as parent_indicator,
    diagnosis_group
from group_indicators
inner join defined_indicators as whole on base_indicator = whole.indicator
left join totals using (base_indicator, diagnosis_group)
where problem is null

order by indicator
