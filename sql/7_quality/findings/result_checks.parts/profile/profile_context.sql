-- One note per context term (a characteristic of the unit, such as hospital type) of a multilevel profile that varies
-- within units. It may really describe patients, and it has no proportion of opposed odds ratios (POOR), which compares
-- units that differ in the term.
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
-- Context terms enter at model 4 of the profile's series. `depth` is empty if the term is constant within no unit type.
where from_model = 4 and depth is null
