-- One row per indicator and unit, with its peer group: the units that it is compared with, which share its value of the
-- column named in monitor.peers. If a unit's episodes differ in that column, the latest one decides.
-- Empty unless an indicator uses: monitor.peers.
select indicator, unit, arg_max(categories[peers], (discharged, episode_id)) as peer_group
from monitor_definitions
-- Candidates are the stays with the indicator's diagnosis, before any exclusion.
inner join candidates using (indicator)
-- A value set is one combination of flags, categories and units, which many stays share.
inner join value_sets using (value_set)
where peers is not null
group by indicator, unit
