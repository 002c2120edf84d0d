-- One row per chart and control limit, with the threshold h at which its CUSUM signals, and its false alarms and
-- detection times. The Python step limit_designs calculates those, and this step adds the labels. A row with no chart
-- describes a typical unit. `level` numbers the limits on each side (worse or better), from the odds ratio nearest to
-- 1, and then from the lowest h. `is_current` marks the latest baseline.
with levels as (
    select
        baseline_id,
        direction,
        -- The limit's position in the indicator's list of limits.
        listed,
        (row_number() over (partition by baseline_id, direction order by abs(ln(odds_ratio)), h, listed))::integer
            as level,
        baseline_id = max(baseline_id) over (partition by base_indicator) as is_current
    from limit_designs
    where chart_id is null
)

select
    limit_designs.*,
    -- The unpublished CUSUM that checks alerts has its own limit, which may match no row of `levels`.
    coalesce(level, 1) as level,
    coalesce(indicator, base_indicator) as indicator,
    unit,
    is_drawn,
    is_current
from limit_designs
left join levels using (baseline_id, direction, listed)
left join charts using (baseline_id, base_indicator, chart_id)
