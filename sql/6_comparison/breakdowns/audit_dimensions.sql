-- Stops the build if a column named in monitor.breakdowns has over 200 values, or could identify patients. It could if
-- most of its values, and at least ten, belong to a single episode each.
-- Empty unless an indicator uses: monitor.breakdowns.
with counted as (
    select
        indicator,
        dimension,
        -- `written` is a value of the column, and `value_episodes` is the number of episodes that have it.
        count(distinct written) as levels,
        count_if(value_episodes = 1)::bigint as single,
        single >= 10 and 2 * single > levels as is_identifying
    from dimension_values
    group by indicator, dimension
)

select
    format(
        'vladdb.toml: indicators.{}.monitor.breakdowns: "{}" has {:,} different values, {}. '
        || 'Group its values in mapping SQL, or remove it.',
        indicator,
        dimension,
        levels,
        if(
            is_identifying,
            format('of which {:,} belong to one episode each, so it could identify patients', single),
            'and the limit is 200'
        )
    ) as problem
from counted
where levels > 200 or is_identifying
