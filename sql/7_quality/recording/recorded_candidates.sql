-- One row per indicator and candidate (a stay with its diagnosis, before any exclusion), with its month of discharge.
-- These are the stays in which changes in recording are looked for. Hospitals keep the records, so `unit` is the
-- hospital wherever the extract names one. Months before the baseline and the monitoring are left out, as they may hold
-- only some patients' histories.
-- Kept as: a view.
select candidates.* replace (coalesce(hospital, unit) as unit), date_trunc('month', discharged)::date as month
from candidates
inner join indicator_dates using (indicator)
-- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
anti join variations using (indicator)
where coalesce(hospital, unit) is not null and discharged >= least(baseline_from, monitor_from)
