-- One row: how many rows of the diagnoses input name an episode that the extract lacks.
-- Kept as: a table, so that the extract's rows can be dropped.
select count(*) as diagnoses
from diagnosis_rows
anti join episode_rows using (episode_id)
where fault is null
