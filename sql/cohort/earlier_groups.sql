-- The look-back: code groups found in any position in the patient's other episodes, at any hospital, that ended
-- within the group's years before this admission, its day included. Only the latest such day matters, so the work
-- grows in step with a patient's episodes.
with sought as (
    select case_key, episode_key, patient_id, admitted, indicator
    from members
    inner join episodes using (episode_key)
    where
        indicator in (
            select indicator from code_groups
            where look_back_years is not null
        )
),

coded_days as (
    select patient_id, group_id, discharged, min(episode_key) as first_key, max(episode_key) as last_key
    from episode_codes
    inner join code_matches using (code)
    inner join episodes using (episode_key)
    where look_back_years is not null and patient_id in (select patient_id from sought)
    group by all
),

history as (
    select *, lag(discharged) over (partition by patient_id, group_id order by discharged) as day_before
    from coded_days
),

questions as (
    select case_key, episode_key, patient_id, admitted, group_id, look_back_years
    from sought
    inner join code_groups using (indicator)
    semi join coded_days using (patient_id, group_id)
    where admitted is not null
)

select case_key, questions.group_id
from questions
asof join history
    on
        questions.patient_id = history.patient_id
        and questions.group_id = history.group_id
        and questions.admitted >= history.discharged
-- A same-day stay ends on the day of its own admission, and is not its own history.
where
    case when first_key = episode_key and last_key = episode_key then day_before else discharged end
    >= admitted - to_years(look_back_years)
