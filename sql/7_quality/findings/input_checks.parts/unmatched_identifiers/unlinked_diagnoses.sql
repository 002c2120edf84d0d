-- Rows of the diagnoses input name no episode.
select
    diagnoses as affected,
    format('{:,} rows of the diagnoses input name an episode_id that is not in the episodes.', diagnoses) as note
from unlinked_rows
where diagnoses > 0
