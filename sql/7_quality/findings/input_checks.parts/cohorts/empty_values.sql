-- An empty value keeps episodes out of a cohort. A unit that loses mostly deaths, or mostly survivors, has a bent
-- chart, so one that loses 5 or more, and 2% of its cases, is named.
with lost as (
    select indicator, unit, rule, count(*) as episodes
    from excluded_candidates
    inner join candidates using (case_key, indicator)
    inner join cohort_rules using (indicator, rule_order)
    where is_empty_value
    group by all
)

select
    indicator,
    sum(episodes)::bigint as affected,
    format('{:,} episodes are left out because {}.', affected, rule) as message,
    split_part(rule, ' ', 1) as subject,
    'The table exclusions lists them.' as advice
from lost
group by indicator, rule

union all by name

select
    indicator,
    unit,
    episodes as affected,
    format('{:,} of its episodes are left out because {}, against {:,} cases.', episodes, rule, coalesce(cases, 0))
        as message,
    split_part(rule, ' ', 1) as subject,
    'The table exclusions lists them.' as advice
from lost
left join unit_sizes using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)
