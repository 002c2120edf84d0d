-- A context term varies within units.
-- Needs: profile.
select
    indicator,
    format('The context term {} varies within units, so it has no POOR. Is it a patient term?', variable) as note
from profile_categories
semi join profile_fits using (indicator)
semi join profile_terms using (indicator, from_model, variable)
where from_model = 4 and depth is null
