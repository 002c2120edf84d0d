-- Stops the build if any case on a published chart lacks a finite CUSUM or limit value, which could hide a signal. It
-- returns one problem for each indicator that has the wrong number of them.
with wanted as (
    select charts.indicator, sum(cases) as points
    from charts
    inner join limits on base_indicator = limits.indicator
    -- Each case needs one point for each limit. Count only published charts (`is_drawn`), and leave out the limit that
    -- serves only an unpublished check of alerts (`is_pattern`).
    where is_drawn and cases > 0 and not is_pattern
    group by charts.indicator
),

drawn as (
    select indicator, count_if(isfinite(cusum) and isfinite(limit_value)) as points
    from vlad_limits
    group by indicator
)

select format('The charts of {} lack some of their limits. Please report this fault.', indicator) as problem
from wanted
left join drawn using (indicator)
where wanted.points is distinct from drawn.points
