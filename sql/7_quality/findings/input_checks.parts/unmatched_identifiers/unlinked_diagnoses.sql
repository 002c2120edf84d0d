-- Rows of the diagnoses input belong to episodes that the extract leaves out. If they seem to miss episodes that it
-- has, the build stops instead.
select
    diagnoses as affected,
    format('{:,} rows of the diagnoses input name an episode_id that is not in the episodes.', diagnoses) as note
from unlinked_rows
where diagnoses > 0
