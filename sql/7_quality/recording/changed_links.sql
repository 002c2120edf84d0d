-- Each candidate that follows its patient, beside each change in the recording of patient_id at its unit or at all.
-- Kept as: a view.
-- Needs: patient_id.
select
    linked_candidates.* exclude (unit),
    changes.* exclude (indicator),
    discharged between from_date and to_date as is_within,
    changes.unit is null as is_everywhere,
    if(is_everywhere, 'all hospitals', 'this hospital') as place,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from linked_candidates
inner join recording_changes as changes using (indicator)
where
    column_name = 'patient_id'
    and (changes.unit <> if(measure = 'linked_id_forms', id_form, linked_candidates.unit)) is not true
