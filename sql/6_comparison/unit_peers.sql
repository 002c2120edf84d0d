-- With monitor.peers, each unit's peer group. A unit whose cases differ in it takes that of its latest.
-- Needs: monitor.peers.
select indicator, unit, arg_max(categories[peers], (discharged, episode_id)) as peer_group
from monitor_definitions
inner join candidates using (indicator)
inner join value_sets using (value_set)
where peers is not null
group by indicator, unit
