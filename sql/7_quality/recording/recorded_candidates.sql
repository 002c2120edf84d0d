-- The candidates whose recording is watched, each with its month. Hospitals keep the records, so `unit` is the hospital
-- wherever the extract names one.
-- Kept as: a view.
select * replace (coalesce(hospital, unit) as unit), date_trunc('month', discharged)::date as month
from candidates
anti join variations using (indicator)
where coalesce(hospital, unit) is not null
