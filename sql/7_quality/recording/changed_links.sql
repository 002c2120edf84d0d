-- One row per stay that an indicator follows by its patient_id, and per change in how well patient_id links records at
-- its hospital or at all hospitals. A broken link hides a death or a readmission, so the files of doubtful_links use
-- these rows to name the stays that may have missed one. `is_within` says whether the stay ended in the affected
-- months.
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
    -- A change belongs to one hospital, to one form of identifier (such as AA9999), or with no unit to all stays.
    and (changes.unit <> if(measure = 'linked_id_forms', id_form, linked_candidates.unit)) is not true
