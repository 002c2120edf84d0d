-- One row per limit: the units that signalled, beside the number that would by chance over the same cases.
with by_unit as (
    select indicator, unit, direction, level, count(*) as crossed
    from signals
    group by all
)

select
    indicator,
    direction,
    level,
    odds_ratio,
    coalesce(sum(crossed), 0)::bigint as signals,
    count(unit) as units,
    count(crossed) as units_signalled,
    count(crossed) / nullif(count(unit), 0) as share_signalled,
    coalesce(sum(chance_so_far order by unit) filter (where unit is not null), 0) as units_by_chance,
    sum(chance_by_variation order by unit) filter (where unit is not null) as units_by_variation
from thresholds
left join by_unit using (indicator, unit, direction, level)
where is_drawn is not false
group by all
order by indicator asc, direction desc, level asc
