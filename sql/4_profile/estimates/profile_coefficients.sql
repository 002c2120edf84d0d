-- One row per profile model and fitted term. Only a context term has `draws`.
select indicator, model, unnest(terms, max_depth := 2)  -- noqa: AL03
from profile_fits
