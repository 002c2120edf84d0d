-- One row per row of the extract, from its only scan. Every row is checked, but only one that is faulty or that an
-- indicator may use keeps its details. They sit in a list of one, which takes almost no memory where it is null.
with checked as (
    select
        *,
        case
            when unreadable_column is not null then 'unreadable'
            when episode_id is null then 'no id'
            when discharged is null then 'no discharge'
            when discharged not between date '1901-01-02' and date '2299-12-31' then 'discharged'
            when admitted not between date '1901-01-02' and date '2299-12-31' then 'admitted'
            when discharged < admitted then 'backwards'
            when age not between 0 and 125 then 'age'
        end as fault,
        -- Not a join: DuckDB cannot tell a CSV file's size, and would hold the whole extract as the join's small side.
        left(principal_diagnosis, 3) in (select stem from unwanted_stems) as is_unwanted
    from input_episodes
)

select
    episode_id,
    hospital,
    discharged,
    file_id,
    case
        when fault is not null or is_unwanted is not true
            then [{
                'patient_id': patient_id,
                'admitted': admitted,
                'age': age,
                'principal_diagnosis': principal_diagnosis,
                'secondary_diagnoses': secondary_diagnoses,
                'died': died,
                'emergency': emergency,
                'transfer_in': transfer_in,
                'transfer_out': transfer_out,
                'numbers': numbers,
                'labels': labels,
                'fault': case
                    when fault is not null then [fault, unreadable_column, unreadable_value, unreadable_reason]
                end
            }]
    end as details
from checked
