-- One row per input row that has a fault, with the first.
with faults as (
    select file_id, episode_id, column_name, value, reason from episode_faults
    where is_first_fault
    union all
    select file_id, episode_id, fault.column_name, fault.value, fault.reason from diagnosis_rows
    union all
    select file_id, null as episode_id, fault.column_name, fault.value, fault.reason from death_rows
    union all
    select file_id, null as episode_id, fault.column_name, fault.value, fault.reason from hospital_rows
)

select
    row_number() over (order by file_id, episode_id, column_name, value, reason) as rejection_id,
    input,
    file,
    episode_id,
    column_name,
    value,
    reason
from faults
inner join input_files using (file_id)
where reason is not null
order by rejection_id
