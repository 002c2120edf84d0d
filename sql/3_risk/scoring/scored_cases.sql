-- One row per case that a model scores, with the names that its numbers stand for.
-- Kept as: a view.
select *
from case_patterns
inner join pattern_scores using (slice_id, pattern_id)
inner join (select distinct unit_id, unit from unit_ids) as names using (unit_id)
