-- One row per model and term. Only a term whose status is `fitted` has an estimate.
select indicator, model_id, unnest(terms, recursive := true)  -- noqa: AL03
from fits
