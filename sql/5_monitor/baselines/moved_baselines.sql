-- Finds units whose results changed during the baseline, which is then no steady level to compare later results with.
-- There is one row per such unit and baseline. From the quarter `moved_from`, the unit's ratio of observed to expected
-- events (O/E) doubled or halved, after allowing for the other units.
-- Empty unless an indicator uses: baseline.
with quarters as (
    select
        baseline_id,
        unit,
        quarter,
        sum(events) as observed,
        sum((cases * risk)::decimal(38, 9)) as modelled,
        -- Scale the risk model's events by the other units' O/E in the quarter. Adding ten events to both sides keeps
        -- that ratio stable when counts are small.
        modelled * ((sum(observed) over all_units - observed + 10) / (sum(modelled) over all_units - modelled + 10))
            as expected
    from baseline_counts
    group by baseline_id, unit, quarter
    window all_units as (partition by baseline_id, quarter)
),

-- Try each quarter as the one in which the change came. The clearest that qualifies is kept.
split_points as (
    select
        baseline_id,
        unit,
        quarter as moved_from,
        (sum(observed) over earlier)::bigint as observed_before,
        sum(expected) over earlier as expected_before,
        (sum(observed) over later)::bigint as observed_after,
        sum(expected) over later as expected_after,
        observed_before / expected_before as ratio_before,
        observed_after / expected_after as ratio_after,
        (observed_before + observed_after) / (expected_before + expected_after) as ratio,
        -- The difference between the two ratios, over its Poisson standard error.
        (ratio_after - ratio_before) / sqrt(ratio * (1 / expected_before + 1 / expected_after)) as z
    from quarters
    window
        earlier as (partition by baseline_id, unit order by quarter rows between unbounded preceding and 1 preceding),
        later as (partition by baseline_id, unit order by quarter rows between current row and unbounded following)
)

-- `later_factor` is the later O/E divided by that of the whole baseline, so it is over 1 if the results got worse.
select baseline_id, unit, moved_from, ratio_after / ratio as later_factor
from split_points
where
    -- Four standard errors are required, because every quarter of every unit is tried.
    isfinite(z) and abs(z) >= 4
    -- The lower O/E must also be at most 2/3, as when events go unrecorded. A rise from the usual level is real.
    and least(ratio_before, ratio_after) <= least(2 / 3, greatest(ratio_before, ratio_after) / 2)
qualify row_number() over (partition by baseline_id, unit order by abs(z) desc, moved_from asc) = 1
