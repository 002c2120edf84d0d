-- One finding per flag in `cohort.exclude` that is false for all of 500 or more episodes, which suggests a wrong
-- mapping.
-- Empty unless an indicator uses: cohort.exclude.
with sizes as (
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    select indicator, count(*) as episodes from candidates
    group by indicator
)

select
    indicator,
    episodes as affected,
    format('No stay is recorded as "{}", so none is left out for that reason.', replace(column_name, '_', ' '))
        as message,
    column_name as subject,
    'Check the codes in its mapping.' as advice
from cohort_rules
inner join used_columns using (indicator, column_name)
inner join sizes using (indicator)
-- `failed_by` counts the stays that the rule leaves out. A rule `is_skipped` if the extract lacks its column.
where used_by = 'cohort.exclude' and not is_skipped and failed_by = 0 and episodes >= 500
