-- One row per category with values that differ only in their capitals. They are read as one value, and this says so.
with levels as (
    select
        unnest(map_keys(categories)) as column_name,
        unnest(map_values(categories)) as level,
        unnest(map_values(categories_as_read::map (varchar, varchar))) as written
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
