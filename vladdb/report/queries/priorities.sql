-- The units in order of rank, deaths and hospitals first, each with how many it is ranked among. `gravity` orders the
-- verdicts for a letter or a board paper, the gravest first. A reason that `quotes_alert` has its alert's figures.
-- A unit `was_reviewed` if a worse alert on those events still stands, and its review is finished.
select
    * replace (coalesce(name, unit) as name),
    comparison not in (verdict, 'high') as quotes_alert,
    (event_name, unit) in (
        select (event_name, unit) from alerts
        where state = 'active' and direction = 'worse' and review_status = 'closed'
    ) as was_reviewed,
    count(rank) over (partition by event_name, unit_type) as ranked,
    case verdict when 'got_worse' then 1 when 'high' then 1 when 'signal' then 2 when 'check_data' then 3 else 4 end
        as gravity
from priorities
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
