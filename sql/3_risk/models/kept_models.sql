-- The indicators whose stored models this run keeps, and with them their diagnosis groups and knots.
select distinct indicator, model_hash from stored_fits
semi join risk_definitions using (indicator, model_hash)
where closed and not (select refit from this_run)
