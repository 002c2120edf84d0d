-- With monitor.peers, each unit's peer group. A unit whose cases differ in it takes that of its latest.
select indicator, unit, arg_max(categories[peers], (discharged, episode_id)) as peer_group
from monitor_definitions
inner join candidates using (indicator)
where peers is not null
group by indicator, unit
