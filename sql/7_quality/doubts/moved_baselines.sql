-- One row per unit and baseline in which its results changed, so that the baseline is no steady level to compare with.
-- From the quarter `moved_from`, its observed/expected ratio (O/E) doubled or halved, by four standard errors, after
-- allowing for the other units. The lower O/E must be at most 2/3, as when events go unrecorded, because a rise from
-- the usual level is a real change. `later_factor` is the later O/E divided by that of the whole baseline.
-- Empty unless an indicator uses: baseline.
with quarters as (
    select
        baseline_id,
        unit,
        quarter,
        sum(events) as observed,
        sum((cases * risk)::decimal(38, 9)) as modelled,
        -- Adding ten events to the other units' observed and expected keeps their ratio stable when counts are small.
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
        (ratio_after - ratio_before) / sqrt(ratio * (1 / expected_before + 1 / expected_after)) as z
    from quarters
    window
        earlier as (partition by baseline_id, unit order by quarter rows between unbounded preceding and 1 preceding),
        later as (partition by baseline_id, unit order by quarter rows between current row and unbounded following)
)

select *, if(z > 0, 'worse', 'better') as direction, ratio_after / ratio as later_factor
from split_points
where
    isfinite(z) and abs(z) >= 4
    and least(ratio_before, ratio_after) <= least(2 / 3, greatest(ratio_before, ratio_after) / 2)
qualify row_number() over (partition by baseline_id, unit order by abs(z) desc, moved_from asc) = 1
