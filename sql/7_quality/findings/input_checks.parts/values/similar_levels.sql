-- One note per category column with values that differ only in their capitals, to say that they are read as one value.
with levels as (
    select
        unnest(map_keys(categories)) as column_name,
        unnest(map_values(categories)) as level,
        unnest(map_values(categories_as_read::map (varchar, varchar))) as written
    -- A row is one combination of values that stays have. Its maps give each column's value as used, and as written.
    from value_sets
)

select
    column_name as subject,
    count(distinct written) as affected,
    format('In {}, capitals are ignored, so "{}" is read as "{}".', column_name, min(written), arg_min(level, written))
        as note
from levels
where written <> level
group by column_name
