-- The models that score cases in this run, and earlier ones that no refit or new definition has replaced.
with scoring as (
    select * from scoring_fits
    union all
    select * from varied_scoring_fits
),

defined as (
    select indicator, model_hash from risk_definitions
    union all
    select indicator, model_hash from variations
)

select * from scoring

union all by name

select stored_fits.*
from stored_fits
anti join scoring using (indicator, model_id)
left join defined using (indicator)
cross join this_run
where defined.model_hash is null or (defined.model_hash = stored_fits.model_hash and not refit)
