-- One note per term of a multilevel profile whose reference level (the category with which the others are compared) no
-- case has. The commonest level takes its place.
-- Empty unless an indicator uses: profile.
select
    indicator,
    format(
        'No case has {} = "{}", the profile''s reference, so it uses the commonest level, "{}". Check the spelling.',
        variable, asked_reference, reference
    ) as note
from profile_categories
semi join profile_fits using (indicator)
semi join profile_terms using (indicator, from_model, variable)
-- A profile is a series of models. Model 1 has only the risk score, and the analyst's own terms enter after it.
where from_model > 1 and reference <> asked_reference
