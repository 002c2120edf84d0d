-- Each distinct set of the flags, categories and units that definitions name. A rule or a term on those is worked out
-- here, as in flags['acute'], and not for every episode.
with found as (
    select distinct flags, categories, units from episodes
)

select
    (row_number() over ())::integer as value_set,
    found.flags as flags_as_read,
    found.categories as categories_as_read,
    found.units as units_as_read,
    found.flags::map (varchar, boolean) as flags,
    found.categories::map (varchar, varchar) as categories,
    found.units::map (varchar, varchar) as units
from found
