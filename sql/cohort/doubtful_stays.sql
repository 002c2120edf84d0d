-- Stays that may hold a patient's death or readmission, but cannot be used: rejected rows, and emergency stays that
-- may or may not have been overnight.
with stays as (
    select detail.patient_id, detail.admitted, discharged, detail.died, detail.emergency from rejected_episodes
    union all
    select patient_id, admitted, discharged, false as died, emergency from episodes
    where admitted is null
)

select
    patient_id,
    least(admitted, discharged) as began,
    case when discharged is not null then greatest(admitted, discharged) end as ended,
    died is not false as may_be_death,
    emergency is not false as may_be_readmission
from stays
where patient_id is not null
