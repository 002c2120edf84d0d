-- Would an alert still have been raised if a possible data problem were corrected? If so, the problem does not explain
-- it. There is one row per alert (`period_id`) and problem (`doubt`) that has corrected figures. `reaches_limit` says
-- whether the chart's CUSUM, worked out again with those figures, reaches its threshold h.
with ordered_alerts as (
    select
        period_id,
        doubt,
        chart_id,
        direction,
        from_case,
        to_case,
        -- A lasting rise gives several alerts that each only just reach h. So the corrected CUSUM runs on from the
        -- chart's previous alert, through the cases between the two.
        coalesce(lag(to_case) over in_turn + 1, from_case) as lead_in_from,
        corrected_observed,
        -- The correction is spread evenly over the cases, by these factors.
        coalesce(corrected_observed / nullif(found_alerts.observed, 0), 1) as observed_factor,
        coalesce(corrected_expected / nullif(found_alerts.expected, 0), 1) as expected_factor
    from corrected_periods
    inner join judged_periods using (period_id)
    inner join found_alerts using (found_id)
    -- `share_of_gap` is the share of observed minus expected events that the correction removes.
    where share_of_gap is not null
    window in_turn as (partition by chart_id, direction, doubt order by from_case)
    -- To save work, skip a problem that never removes the third that quantified_caveats requires of an explanation.
    qualify max(share_of_gap) over (partition by chart_id, direction, doubt) >= 1 / 3
),

-- For each control limit (`series_id`), the CUSUM's total increment over the cases that lead up to an alert, and over
-- the alert's own cases (`is_window`).
segment_weights as (
    select
        period_id,
        doubt,
        series_id,
        h,
        case_number >= from_case as is_window,
        max(case_number) as last_case,
        -- A case adds its log likelihood ratio: observed × ln(R) - ln(1 + (R - 1) × expected), where R is the odds
        -- ratio that the limit is set to detect.
        if(is_window, corrected_observed, observed_factor * sum(observed)) * ln(odds_ratio)
        - expected_factor * sum(ln(1 + (odds_ratio - 1) * expected)::decimal(18, 15)) as weight
    from ordered_alerts
    inner join series using (chart_id, direction)
    inner join chart_cases using (chart_id)
    where case_number between lead_in_from and to_case
    group by period_id, doubt, series_id, h, is_window, corrected_observed, observed_factor, expected_factor, odds_ratio
),

cumulative_weights as (
    select *, sum(weight) over (partition by series_id, doubt order by last_case) as total from segment_weights
),

segment_cusums as (
    -- A CUSUM is the running total of its increments, less the lowest that total has been.
    select *, total - least(min(total) over (partition by series_id, doubt order by last_case), 0) as cusum
    from cumulative_weights
)

select period_id, doubt, bool_or(weight > 0 and cusum >= h) as reaches_limit
from segment_cusums
where is_window
group by all
