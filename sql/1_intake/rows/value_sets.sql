-- Each distinct set of the flags, categories and units that definitions name. A rule or a term on those is worked out
-- here, as in flags['acute'], and not for every episode.
-- Levels that differ only by case are one level. It is spelt as in the definitions, or else as in a stored model, or
-- else as it was first written, so that it keeps its name from run to run.
with found as (
    select flags, categories, units, min(discharged) as first_day from episodes
    group by all
),

written as (
    select unnest(map_entries(categories::map (varchar, varchar)), recursive := true), first_day  -- noqa: AL03
    from found
),

named as (
    select variable || '=' || reference as term from risk_variables
    union all
    select variable || '=' || reference as term from profile_variables
    union all
    select term from published_terms
    union all
    select listed.key || '=' || unnest(listed.value) as term
    from (select unnest(map_entries(cohort."where")) as listed from cohort_definitions) as rules
),

ranked as (
    select term, 1 as precedence, null as first_day from named
    union all
    select unnest(terms).term as term, 2 as precedence, fitted_from as first_day from stored_fits
    union all
    select key || '=' || value as term, 3 as precedence, first_day from written
),

chosen as (
    select lower(term) as folded, arg_min(term, (precedence, first_day, term)) as usual
    from ranked
    group by folded
),

respelt as (
    select map(list(term), list(usual)) as spellings
    from (select distinct key || '=' || value as term from written) as levels
    inner join chosen on lower(term) = folded and term <> usual
)

select
    (row_number() over ())::integer as value_set,
    found.flags as flags_as_read,
    found.categories as categories_as_read,
    found.units as units_as_read,
    found.flags::map (varchar, boolean) as flags,
    map_from_entries(list_transform(
        map_entries(found.categories::map (varchar, varchar)),
        lambda each: (each.key, coalesce(spellings[each.key || '=' || each.value][length(each.key) + 2:], each.value))
    )) as categories,
    found.units::map (varchar, varchar) as units
from found
cross join respelt
