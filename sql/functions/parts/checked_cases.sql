-- The rows of the caller's table, each with an outcome of 0 or 1 and a risk from 0 to 1. Any other row is an error.
select * replace (try_cast(observed as double)::integer as observed, try_cast(expected as double) as expected)
from query_table(table_name)
where
    case
        when coalesce(unit::varchar, '') = '' then error('Every case needs a unit, but one has none.')
        when (try_cast(observed as double) in (0, 1)) is not true
            then error(concat(
                'observed must be 0, 1 or a boolean, but unit ', unit, ' has "', observed, '"'
            ))
        when (try_cast(expected as double) between 0 and 1) is not true
            then error(concat(
                'expected must be a risk from 0 to 1, but unit ', unit, ' has ', coalesce(expected::varchar, 'null')
            ))
        else true
    end
