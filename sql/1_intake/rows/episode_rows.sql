-- One row per row of the extract, from its only scan. Every row is checked, but only one that is faulty (see
-- episode_faults) or that an indicator may use keeps its details. They sit in a list of one, because an empty list
-- takes almost no memory where an empty struct does.
with checked as (
    select
        *,
        unreadable is not null
        or episode_id is null
        or discharged is null
        or discharged not between date '1901-01-02' and date '2299-12-31'
        or admitted not between date '1901-01-02' and discharged
        or age not between 0 and 125 as is_faulty,
        -- Not a join: DuckDB cannot tell a CSV file's size, and would hold the whole extract as the join's small side.
        left(principal_diagnosis, 3) in (select stem from unwanted_stems) as is_unwanted
    from input_episodes
)

select
    episode_id,
    hospital,
    discharged,
    died,
    file_id,
    is_faulty,
    (hospital = patient_id) is true as hospital_is_patient_id,
    -- Two bytes are enough to tell whether a column holds few patients or many.
    case when patient_id is not null then (hash(patient_id) % 65536)::usmallint end as patient_hash,
    case
        when is_faulty or is_unwanted is not true
            then [{
                'patient_id': patient_id,
                'admitted': admitted,
                'age': age,
                'principal_diagnosis': principal_diagnosis,
                'secondary_diagnoses': secondary_diagnoses,
                'procedures': procedures,
                'stated_age': stated_age,
                'stated_sex': stated_sex,
                'emergency': emergency,
                'transfer_in': transfer_in,
                'transfer_out': transfer_out,
                'flags': flags,
                'numbers': numbers,
                'categories': categories,
                'units': units,
                'unreadable': unreadable
            }]
    end as details
from checked
