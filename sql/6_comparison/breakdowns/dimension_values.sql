-- Each value of each column that is a breakdown, with the candidates that have it.
-- Needs: monitor.breakdowns.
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
