-- For readmissions: each patient's stays, chained into spells of continuous care. A stay goes on with the spell if it
-- overlaps it, starts on its last day, or starts the next day as a transfer. With same_day_return, an emergency on the
-- last day that is no transfer opens a new spell, so the stays are chained once for each value of that key.
-- Empty unless an indicator uses: outcome.readmission.
with followed_patients as (
    select distinct outcome.same_day_return is true as same_day_return, patient_id
    from outcome_definitions
    inner join candidates using (indicator)
    anti join shared_patient_ids using (patient_id)
    where outcome.kind = 'readmission'
),

stays as (
    select * replace (coalesce(admitted, discharged) as admitted)
    from episodes
    inner join followed_patients using (patient_id)
    where
        episode_key not in (
            select episode_key from doubtful_stays
            where is_spoilt
        )
),

placed as (
    select
        same_day_return,
        episode_key,
        patient_id,
        admitted,
        discharged,
        died,
        emergency,
        transfer_in,
        row_number() over earlier as stay_number,
        admitted - max(discharged) over earlier as days_since_discharge,
        admitted - max(case when transfer_out then discharged end) over earlier as days_since_transfer
    from stays
    window earlier as (
        partition by same_day_return, patient_id order by admitted, discharged, episode_id
        rows between unbounded preceding and 1 preceding
    )
),

judged as (
    select
        * exclude (days_since_discharge, days_since_transfer),
        case
            when days_since_transfer <= 1 or (transfer_in and days_since_discharge <= 1) then false
            when days_since_discharge = 0 then same_day_return and emergency is not false
            else coalesce(days_since_discharge > 0, true)
        end as opens_spell
    from placed
)

select
    * exclude (stay_number),
    sum(opens_spell::integer) over (
        partition by same_day_return, patient_id order by stay_number rows unbounded preceding
    )::integer as spell
from judged
