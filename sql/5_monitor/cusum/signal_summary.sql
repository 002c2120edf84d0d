-- Are there more signals than chance would give? One row per indicator and control limit (`direction` and `level`),
-- with the number of units that signalled, beside the number expected to if none had changed. `units_by_chance` is that
-- number under the chart's own assumptions. `units_by_variation` also lets units differ from one another as much as
-- they did in the baseline.
with crossed as (
    select indicator, unit, direction, level, count(*) as crossed
    from signals
    group by all
),

by_unit as (
    select
        indicator,
        unit,
        direction,
        level,
        odds_ratio,
        -- The probability of a false alarm on any of the unit's charts (it has one for each baseline), over its cases
        -- so far.
        1 - product(1 - probability_so_far order by chart_id) as by_chance,
        1 - product(1 - probability_by_variation order by chart_id) as by_variation
    from thresholds
    -- Keep the published charts. Also keep the row with no chart or unit, so that every limit has a row in the result.
    where is_drawn is not false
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
    coalesce(sum(by_chance order by unit) filter (where unit is not null), 0) as units_by_chance,
    sum(by_variation order by unit) filter (where unit is not null) as units_by_variation
from by_unit
left join crossed using (indicator, unit, direction, level)
group by all
order by indicator asc, direction desc, level asc
