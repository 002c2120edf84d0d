-- One row per row of the diagnoses input, with its first fault if it has one.
select
    file_id,
    episode_id,
    code,
    present_on_admission,
    case
        when unreadable is not null then list_first(unreadable)
        when episode_id is null then { 'column_name': 'episode_id', 'reason': 'is empty' }
    end as fault
from input_diagnoses
