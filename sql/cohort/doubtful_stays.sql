-- Stays that may hold a patient's death or readmission, but cannot be used: rejected rows, and emergency stays that
-- may or may not have been overnight. A repeated row whose first copy is kept is no loss.
with rejected as (
    select discharged, details[1] as detail
    from episode_ledger
    inner join episode_faults on episode_ledger.rowid = episode_key
    where reason not like '%first copy is kept'
),

stays as (
    select detail.patient_id, detail.admitted, discharged, detail.died, detail.emergency from rejected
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
