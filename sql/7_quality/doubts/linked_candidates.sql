-- Shows which stays can be linked to the patient's other records, for the checks on record linkage. There is one row
-- per indicator that follows patients by patient_id, and stay with its diagnosis, before any exclusion. `has_link` says
-- whether the patient_id matches a death record (if the outcome is death) or else another stay, at any time.
-- Empty unless an indicator uses: patient_id.
with linking as (
    -- `seeks_deaths` is true if the outcome is death within so many days, in hospital or after discharge.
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
    -- The form of the patient_id has 9 for each digit and A for each letter, such as AA9999.
    regexp_replace(regexp_replace(patient_id, '[0-9]', '9', 'g'), '\pL', 'A', 'g') as id_form,
    if(seeks_deaths, is_in_deaths_input is true, stays > 1) as has_link
from linked
inner join patients using (patient_id)
left join patient_deaths using (patient_id)
