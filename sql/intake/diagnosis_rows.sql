-- One row per row of the diagnoses input. A fault is its column, value and reason.
select
    file_id,
    episode_id,
    code,
    present_on_admission,
    case
        when unreadable_column is not null then [unreadable_column, unreadable_value, unreadable_reason]
        when episode_id is null then ['episode_id', null, 'is empty']
    end as fault
from input_diagnoses
