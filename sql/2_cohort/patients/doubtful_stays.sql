-- Stays that may hold a patient's death or readmission, but cannot be used: rejected rows, those whose outcome or kind
-- of admission is spoilt, and emergency stays that may or may not have been overnight.
with spoilt as (
    select
        episode_key,
        bool_or(spoilt_column = 'died') as died_is_spoilt,
        bool_or(spoilt_column = 'emergency') as emergency_is_spoilt
    from episode_faults
    where spoilt_column in ('died', 'emergency', 'transfer_in', 'transfer_out')
    group by episode_key
),

stays as (
    select episode_key, patient_id, admitted, discharged, died, emergency from rejected_episodes
    union all
    select episode_key, patient_id, admitted, discharged, false as died, emergency from episodes
    where admitted is null or episode_key in (select episode_key from spoilt)
)

select
    episode_key,
    patient_id,
    least(admitted, discharged) as began,
    case when discharged is not null then greatest(admitted, discharged) end as ended,
    died is not false or died_is_spoilt is true as may_be_death,
    emergency is not false or emergency_is_spoilt is true as may_be_readmission,
    spoilt.episode_key is not null as is_spoilt
from stays
left join spoilt using (episode_key)
where patient_id is not null
