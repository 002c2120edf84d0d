-- The episodes that a fault keeps from each indicator: those rejected for all, and those with a spoilt value in a
-- column that this one reads.
select indicator, episode_key, true as is_rejected_for_all
from rejected_episodes
cross join cohort_definitions

union

select indicator, episode_key, false as is_rejected_for_all
from episode_faults
inner join used_columns on spoilt_column = used_columns.column_name
where not is_rejected_for_all and (episode_faults.kind <> used_columns.kind) is not true
