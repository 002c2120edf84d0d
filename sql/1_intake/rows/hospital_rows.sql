-- One row per row of the hospitals input, with its first fault if it has one.
select
    file_id,
    hospital,
    name,
    case
        when unreadable is not null then list_first(unreadable)
        when hospital is null then { 'column_name': 'hospital', 'reason': 'is empty' }
    end as fault
from input_hospitals
