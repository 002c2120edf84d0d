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
        when died_on >= date '2999-01-01'
            then { 'column_name': 'died_on', 'value': died_on::varchar, 'reason': 'says still alive' }
        when died_on >= date '2300-01-01'
            then {
                'column_name': 'died_on',
                'value': died_on::varchar,
                'reason': 'is centuries ahead, as in the Buddhist calendar'
            }
        when died_on < date '1901-01-02'
            then { 'column_name': 'died_on', 'value': died_on::varchar, 'reason': 'is a placeholder, not a real date' }
    end as fault
from input_deaths
