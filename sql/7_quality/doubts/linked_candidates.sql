-- One row per indicator that follows patients by patient_id, and stay with its diagnosis, before any exclusion. The
-- checks on record linkage read these. `has_link` says whether its patient_id matches a death record (if the outcome is
-- death) or else another stay, at any time. `id_form` is the patient_id with 9 for each digit and A for each letter.
-- Empty unless an indicator uses: patient_id.
with linking as (
    select indicator, outcome_kind = 'death_within' as seeks_deaths from outcome_descriptions
    semi join linking_indicators using (indicator)
),

linked as (
    select
        indicator, seeks_deaths, case_key, episode_key, episode_id, patient_id, hospital, unit, month, discharged, died
    from linking
    inner join recorded_candidates using (indicator)
    cross join follow_up_ends
    -- A stay from before the death records begin could not be expected to match one.
    where patient_id is not null and (seeks_deaths and discharged < deaths_known_from) is not true
),

patients as (
    select patient_id, count(*) as stays
    from episodes
    semi join linked using (patient_id)
    group by patient_id
)

select
    linked.*,
    regexp_replace(regexp_replace(patient_id, '[0-9]', '9', 'g'), '\pL', 'A', 'g') as id_form,
    if(seeks_deaths, is_in_deaths_input is true, stays > 1) as has_link
from linked
inner join patients using (patient_id)
left join patient_deaths using (patient_id)
