-- One row per multilevel model and unit type whose variance the data can give.
with fitted as (
    select indicator, model, unnest(levels, max_depth := 2)  -- noqa: AL03
    from profile_fits
)

select *
from fitted
inner join profile_unit_types using (indicator, depth)
