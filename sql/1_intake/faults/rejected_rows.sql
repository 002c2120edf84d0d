-- One row per input row that has a fault, with the first. A row with too many or too few values gives its line.
with faults as (
    select file_id, episode_id, column_name, value, reason, hospital from episode_faults
    where is_first_fault
    union all by name
    select file_id, episode_id, fault.column_name, fault.value, fault.reason from diagnosis_rows
    union all by name
    select file_id, null as episode_id, fault.column_name, fault.value, fault.reason from death_rows
    union all by name
    select file_id, null as episode_id, fault.column_name, fault.value, fault.reason from hospital_rows
),

rejected as (
    select * from faults
    inner join input_files using (file_id)
    where reason is not null
    union all by name
    select input, file, 'line' as column_name, line::varchar as value, reason from input_ragged_rows
)

select
    row_number() over (order by file_id, file, episode_id, column_name, value, reason) as rejection_id,
    input,
    file,
    episode_id,
    column_name,
    value,
    reason,
    hospital
from rejected
order by rejection_id
