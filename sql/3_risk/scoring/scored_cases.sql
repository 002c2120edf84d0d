-- One row per case that a model scores, with the names that its numbers stand for.
-- Kept as: a view.
select *
from case_patterns
inner join pattern_scores using (slice_id, pattern_id)
inner join numbered_units using (indicator, unit_id)
