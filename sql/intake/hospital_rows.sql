-- One row per row of the hospitals input. A fault is its column, value and reason.
select
    file_id,
    hospital,
    name,
    case
        when unreadable_column is not null then [unreadable_column, unreadable_value, unreadable_reason]
        when hospital is null then ['hospital', null, 'is empty']
    end as fault
from input_hospitals
