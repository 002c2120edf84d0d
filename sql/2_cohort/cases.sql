-- One row per case: a candidate that fails no rule. An outcome that is unknown, not merely absent, has failed one.
-- Kept as: a view.
select candidates.*, (events.case_key is not null)::integer as observed
from candidates
anti join excluded_candidates using (case_key)
left join events using (case_key)
