-- One row per row of the deaths input, with its first fault if it has one.
select
    file_id,
    patient_id,
    died_on,
    cause,
    case
        when unreadable is not null then list_first(unreadable)
        when patient_id is null then { 'column_name': 'patient_id', 'reason': 'is empty' }
        when died_on is null then { 'column_name': 'died_on', 'reason': 'is empty' }
        when died_on not between date '1901-01-02' and date '2299-12-31'
            then { 'column_name': 'died_on', 'value': died_on::varchar, 'reason': 'is a placeholder, not a real date' }
    end as fault
from input_deaths
