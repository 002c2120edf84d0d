-- One finding per cohort rule that excludes episodes for an empty value. Losing mostly deaths, or mostly survivors,
-- biases a chart, so a unit that loses at least 5 episodes and 2% of its cases gets a finding of its own.
with lost as (
    select indicator, unit, rule, count(*) as episodes
    from excluded_candidates
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    inner join candidates using (case_key, indicator)
    inner join cohort_rules using (indicator, rule_order)
    where is_empty_value
    group by all
)

select
    indicator,
    sum(episodes)::bigint as affected,
    format('{:,} {} left out because {}.', affected, if(affected = 1, 'stay is', 'stays are'), replace(rule, '_', ' '))
        as message,
    split_part(rule, ' ', 1) as subject,
    'The table exclusions lists them.' as advice
from lost
group by indicator, rule

union all by name

select
    indicator,
    unit,
    episodes as affected,
    format(
        '{:,} of its stays are left out because {}. Its results are based on {:,} others.',
        episodes, replace(rule, '_', ' '), coalesce(cases, 0)
    ) as message,
    split_part(rule, ' ', 1) as subject,
    'The table exclusions lists them.' as advice
from lost
left join unit_sizes using (indicator, unit)
-- `cases` is the number that the unit still has.
where unit is not null and episodes >= greatest(5, cases / 50)
