-- One row per input row that could not be used.
with faults as (
    select file_id, episode_id, [column_name, value, reason] as fault from episode_faults
    union all
    select file_id, episode_id, fault from diagnosis_rows
    union all
    select file_id, null as episode_id, fault from death_rows
    union all
    select file_id, null as episode_id, fault from hospital_rows
)

select
    row_number() over (order by file_id, episode_id, fault) as rejection_id,
    input,
    file,
    episode_id,
    fault[1] as column_name,
    fault[2] as value,
    fault[3] as reason
from faults
inner join input_files using (file_id)
where fault is not null
order by rejection_id
