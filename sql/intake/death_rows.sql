-- One row per row of the deaths input. A fault is its column, value and reason.
select
    file_id,
    patient_id,
    died_on,
    cause,
    case
        when unreadable_column is not null then [unreadable_column, unreadable_value, unreadable_reason]
        when patient_id is null then ['patient_id', null, 'is empty']
        when died_on is null then ['died_on', null, 'is empty']
        when died_on not between date '1901-01-02' and date '2299-12-31'
            then ['died_on', died_on::varchar, 'is a placeholder, not a real date']
    end as fault
from input_deaths
