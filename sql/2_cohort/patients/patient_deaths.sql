-- One row per patient known to have died. Where records disagree, the earliest date wins, whether it is in the deaths
-- input or in hospital. The date is empty if the patient's only record of death was rejected.
with records as (
    select patient_id, case when fault is null then died_on end as died_on, cause, false as in_hospital
    from death_rows
    where fault.reason is distinct from 'says still alive'

    union all

    select patient_id, discharged as died_on, null as cause, true as in_hospital
    from episodes
    where
        died
        and episode_key not in (
            select episode_key from episode_faults
            where spoilt_column = 'died'
        )
)

select
    patient_id,
    min(died_on) as died_on,
    max(died_on) as last_recorded_on,
    min(cause) as cause,
    count_if(in_hospital) as deaths_in_hospital,
    bool_or(not in_hospital) as is_in_deaths_input
from records
anti join shared_patient_ids using (patient_id)
where patient_id is not null
group by patient_id
