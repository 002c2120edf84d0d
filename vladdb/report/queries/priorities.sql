-- The units in order of rank, deaths and hospitals first, each with how many it is ranked among.
select * replace (coalesce(name, unit) as name), count(rank) over (partition by event_name, unit_type) as ranked
from priorities
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
