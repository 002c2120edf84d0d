-- One row per indicator, column named in monitor.breakdowns (`dimension`) and value set, which is a distinct
-- combination of episodes' values. It has the column's value as `written`, and the number of stays with the indicator's
-- diagnosis that have that value, so that rare values can be hidden.
-- Empty unless an indicator uses: monitor.breakdowns.
with set_sizes as (
    select indicator, value_set, count(*) as episodes from candidates
    group by all
)

select
    indicator,
    dimension,
    value_set,
    categories[dimension] as written,
    sum(episodes) over (partition by indicator, dimension, written) as value_episodes
from breakdown_dimensions
inner join set_sizes using (indicator)
inner join value_sets using (value_set)
where categories[dimension] is not null and dimension not in ('admission_day', 'age_band')
