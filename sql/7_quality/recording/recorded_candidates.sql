-- The candidates whose recording is watched, each with its month. Hospitals keep the records, so `unit` is the hospital
-- wherever the extract names one. Earlier months are not watched, as they may hold only some patients' histories.
-- Kept as: a view.
select candidates.* replace (coalesce(hospital, unit) as unit), date_trunc('month', discharged)::date as month
from candidates
inner join indicator_dates using (indicator)
anti join variations using (indicator)
where coalesce(hospital, unit) is not null and discharged >= least(baseline_from, monitor_from)
