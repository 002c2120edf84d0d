-- One note if rows of the diagnoses input belong to episodes that are not in the extract. If the episodes seem to be
-- there under differently written identifiers, the build stops instead.
select
    diagnoses as affected,
    format('{:,} rows of the diagnoses input name an episode_id that is not in the episodes.', diagnoses) as note
-- `diagnoses` is the number of such rows. It is audit_diagnoses.sql that stops the build.
from unlinked_rows
where diagnoses > 0
