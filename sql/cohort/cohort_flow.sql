-- One row per indicator and rule, in order, with the episodes that leave there.
with tallies as (
    select indicator, rule_order, count(*) as episodes
    from verdicts
    group by all
),

sizes as (
    select indicator, count(*) as with_diagnosis
    from members
    group by all
),

steps as (
    select
        cohort_rules.indicator,
        rule_order,
        rule || if(column_name is null, '', ' (skipped: the extract has no such column)') as rule,
        if(code = 'diagnosis', sound_episodes - coalesce(with_diagnosis, 0), coalesce(episodes, 0)) as excluded
    from cohort_rules
    cross join extract_span
    left join tallies using (indicator, rule_order)
    left join sizes using (indicator)
    left join skipped_rules on cohort_rules.indicator = skipped_rules.indicator and code = 'flag ' || column_name
    where episodes > 0 or code not like 'empty %'

    union all

    select indicator, 0 as rule_order, 'all episodes' as rule, 0 as excluded
    from definitions
)

select
    indicator,
    (row_number() over in_order - 1)::integer as step,
    rule,
    excluded,
    (sound_episodes - sum(excluded) over in_order)::bigint as remaining
from steps
cross join extract_span
where indicator in (select base_indicator from definitions)
window in_order as (partition by indicator order by rule_order)
order by indicator, step
