-- A chart on which some case lacks a limit or a finite CUSUM, and so could hide a signal.
with wanted as (
    select charts.indicator, sum(cases) as points
    from charts
    inner join limits on base_indicator = limits.indicator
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
