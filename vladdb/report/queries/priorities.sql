-- The units in order of rank, deaths and hospitals first, each with how many it is ranked among. `gravity` orders the
-- verdicts for a letter or a board paper, the gravest first. A reason that `quotes_alert` has its alert's figures.
select
    * replace (coalesce(name, unit) as name),
    comparison not in (verdict, 'high') as quotes_alert,
    count(rank) over (partition by event_name, unit_type) as ranked,
    case verdict when 'got_worse' then 1 when 'high' then 1 when 'signal' then 2 when 'check_data' then 3 else 4 end
        as gravity
from priorities
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
