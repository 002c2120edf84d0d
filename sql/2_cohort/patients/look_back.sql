-- The look-back: code lists found in any position in the patient's other episodes, at any hospital, that ended
-- within the group's years before this admission, its day included. Only the latest such day matters, so the work
-- grows in step with a patient's episodes.
-- Empty unless an indicator uses: cohort.first_in_years or risk.look_back_years.
with sought as (
    select case_key, episode_key, patient_id, admitted, indicator
    from candidates
    where
        indicator in (
            select indicator from code_lists
            where look_back_years is not null
        )
),

spoilt as (
    select episode_key from episode_faults
    where spoilt_column in ('principal_diagnosis', 'secondary_diagnoses')
),

coded_days as (
    select
        patient_id,
        list_id,
        discharged,
        -- A same-day stay is not its own history. Of several with the indicator's diagnosis, one is still the first.
        case
            when any_value(used_by) = 'cohort.first_in_years' then arg_min(episode_key, (admitted, episode_id))
            when min(episode_key) = max(episode_key) then min(episode_key)
        end as own_episode
    from episode_codes
    inner join code_matches using (code)
    inner join episodes using (episode_key)
    anti join spoilt using (episode_key)
    anti join shared_patient_ids using (patient_id)
    where look_back_years is not null and patient_id in (select patient_id from sought)
    group by patient_id, list_id, discharged
),

history as (
    select *, lag(discharged) over (partition by patient_id, list_id order by discharged) as day_before
    from coded_days
),

questions as (
    select case_key, episode_key, patient_id, admitted, list_id, look_back_years
    from sought
    inner join code_lists using (indicator)
    semi join coded_days using (patient_id, list_id)
    where admitted is not null
)

select case_key, questions.list_id
from questions
asof join history
    on
        questions.patient_id = history.patient_id
        and questions.list_id = history.list_id
        and questions.admitted >= history.discharged
where if(own_episode = episode_key, day_before, discharged) >= admitted - to_years(look_back_years)
