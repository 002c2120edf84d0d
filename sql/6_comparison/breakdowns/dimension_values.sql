-- Counts how many stays have each value of a column that results are broken down by (`dimension`), so that rare values
-- can be hidden. One row per indicator, such column and value set. A value set is one combination of flags, categories
-- and units, which many stays share. `written` is the column's value, and `value_episodes` is its number of stays.
-- Empty unless an indicator uses: monitor.breakdowns.
with set_sizes as (
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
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
