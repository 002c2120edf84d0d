-- The published signals, each of which prompts a review of a unit's cases. One row per control limit and case at which
-- the CUSUM (the running evidence of a change in the odds) reaches its threshold h. The review window is the run of
-- cases since the CUSUM was last zero or signalled. `opening` is its first case, and `closing` is the one that signals.
-- To save time, a preview of this table skips: validation_periods and reported_limits.
select
    indicator,
    unit,
    closing.case_number,
    direction,
    level,
    odds_ratio,
    h,
    cusum,
    -- The height of the limit's line on the VLAD, the curve of expected minus observed events.
    closing.vlad + (cusum - h) / ln(odds_ratio) as limit_value,
    closing.vlad,
    closing.episode_id,
    closing.discharged,
    opening.case_number as review_from_case,
    opening.discharged as review_from_date,
    closing.observed_so_far - opening.observed_so_far + opening.observed as window_observed,
    (closing.expected_so_far - opening.expected_so_far + opening.expected::decimal(18, 17))::double as window_expected,
    -- A signal is provisional if it falls in a month whose records are still arriving.
    coalesce(closing.discharged >= provisional_from, false) as provisional
from crossings
inner join curves as closing using (chart_id, case_number)
inner join chart_cases as opening on crossings.chart_id = opening.chart_id and review_from = opening.case_number
-- Keep the published charts.
where is_drawn
order by crossings.chart_id asc, closing.case_number asc, direction desc, level asc
