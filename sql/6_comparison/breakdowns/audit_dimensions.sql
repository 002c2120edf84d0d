-- A column that cannot be a breakdown: it has over 200 values, or it identifies patients. It does if it has ten or more
-- values, and they have fewer than two cases each. This runs early, so that the refusal is quick.
-- Needs: monitor.breakdowns.
with set_sizes as (
    select indicator, value_set, count(*) as cases from candidates
    group by all
),

counted as (
    select indicator, dimension, count(distinct categories[dimension]) as levels, sum(cases) as filled
    from breakdown_dimensions
    inner join set_sizes using (indicator)
    inner join value_sets using (value_set)
    where categories[dimension] is not null and dimension not in ('admission_day', 'age_band')
    group by indicator, dimension
)

select format(
    'vladdb.toml: indicators.{}.monitor.breakdowns: "{}" has {:,} different values among {:,} episodes, {}. '
    || 'Group its values in mapping SQL, or remove it.',
    indicator,
    dimension,
    levels,
    filled,
    if(filled < 2 * levels, 'so it could identify patients', 'and the limit is 200')
) as problem
from counted
where levels > 200 or (levels >= 10 and filled < 2 * levels)
