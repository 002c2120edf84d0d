-- Each unit's shrunken residual under each multilevel model.
select indicator, model, depth, unit_type, unnest(residuals, max_depth := 2)  -- noqa: AL03
from profile_levels
