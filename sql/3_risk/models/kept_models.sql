-- The indicators whose stored models this run keeps, and with them their diagnosis groups and knots.
select indicator, model_hash
from risk_definitions
where
    (indicator, model_hash) in (
        select (indicator, model_hash) from stored_fits
        where closed
    )
    and not (select refit from this_run)
