-- One note per term of a multilevel profile whose reference level no case has.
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
where from_model > 1 and reference <> asked_reference
