-- Each charted unit as it stands. `concern` sorts the grid: worse, then towards a worse limit, too few cases, better.
select
    unit_status.* replace (coalesce(unit_status.name, unit) as name),
    units.unit_type,
    if(units.unit_type = 'hospital', unit, parent_unit) as hospital,
    if(coalesce(nearness_better, 0) > coalesce(nearness_worse, 0), 'better', 'worse') as nearer,
    least(greatest(nearness_worse, nearness_better, 0), 1) as nearness,
    round(
        case status when 'worse' then 35 when 'no signal' then 25 when 'better' then 5 else 15 end
        + if(nearer = 'worse', nearness, -nearness),
        3
    ) as concern
from unit_status
inner join units using (indicator, unit)
order by units.unit_type, lower(unit_status.name), unit, indicator
