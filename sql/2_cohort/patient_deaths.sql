-- One row per patient known to have died: the earliest date in the deaths input or in hospital.
-- The date is empty if the patient's only record of death was rejected.
with records as (
    select patient_id, case when fault is null then died_on end as died_on, cause
    from death_rows

    union all

    select patient_id, discharged as died_on, null as cause
    from episodes
    where
        died
        and episode_key not in (
            select episode_key from episode_faults
            where spoilt_column = 'died'
        )
)

select patient_id, min(died_on) as died_on, min(cause) as cause
from records
where patient_id is not null
group by patient_id
