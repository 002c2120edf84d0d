-- A broken link between a patient's records hides a death or a readmission. This step pairs stays with the changes in
-- how well patient_id links records, so that the files of doubtful_links can name the stays that may have missed one.
-- There is one row per indicator, stay and change that concerns the stay's hospital, its form of identifier or all
-- stays. `is_within` says whether the stay ended in the months of the change.
-- Kept as: a view.
-- Empty unless an indicator uses: patient_id.
select
    linked_candidates.* exclude (unit),
    changes.* exclude (indicator),
    discharged between from_date and to_date as is_within,
    changes.unit is null as is_everywhere,
    if(is_everywhere, 'all hospitals', 'this hospital') as place,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
-- These are the stays with the indicator's diagnosis and a patient_id, before any exclusion.
from linked_candidates
inner join recording_changes as changes using (indicator)
where
    column_name = 'patient_id'
    -- `changes.unit` is a hospital, or for the measure linked_id_forms a form of identifier (such as AA9999). It is
    -- empty for a change in all stays.
    and (changes.unit <> if(measure = 'linked_id_forms', id_form, linked_candidates.unit)) is not true
