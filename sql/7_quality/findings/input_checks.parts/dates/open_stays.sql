-- The episodes of a readmission indicator have no `complete_to`.
-- Needs: outcome.readmission.
select
    indicator,
    format(
        'Patients still in hospital on {} are not in the extract, so the last weeks show too few readmissions.',
        admissions_known_to
    ) as message,
    'Set inputs.episodes.complete_to to a day by which nearly all stays then begun have ended.' as advice
from follow_up_ends
cross join settings
cross join outcome_descriptions
where episodes_complete_to is null and outcome_kind = 'readmission'
