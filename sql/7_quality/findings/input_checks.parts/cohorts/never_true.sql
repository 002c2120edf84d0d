-- A flag in `exclude` is false for all of 500 or more episodes.
-- Needs: cohort.exclude.
with sizes as (
    select indicator, count(*) as episodes from candidates
    group by indicator
)

select
    indicator,
    episodes as affected,
    format('{} is never true, so the rule on it excludes nothing.', column_name) as message,
    column_name as subject,
    'Check the codes in its mapping.' as advice
from cohort_rules
inner join used_columns using (indicator, column_name)
inner join sizes using (indicator)
where used_by = 'cohort.exclude' and not is_skipped and failed_by = 0 and episodes >= 500
