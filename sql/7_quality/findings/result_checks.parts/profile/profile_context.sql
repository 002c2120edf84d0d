-- One note per context term of a multilevel profile that varies within units, and so has no proportion of opposed odds
-- ratios (POOR).
-- Empty unless an indicator uses: profile.
select
    indicator,
    format(
        'The context term {} varies within clusters, so it has no proportion of opposed odds ratios (POOR). '
        || 'Is it a patient term?',
        variable
    ) as note
from profile_categories
semi join profile_fits using (indicator)
semi join profile_terms using (indicator, from_model, variable)
where from_model = 4 and depth is null
