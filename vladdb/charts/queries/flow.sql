-- The cohort rules in order, each with its words. A rule that excludes nobody is left out.
select
    step,
    remaining,
    step = max(step) over () as last,
    if(step = 0, 'All usable episodes', format('Less {:,}: {}', excluded, rule)) as words
from cohort_flow
where indicator = $indicator and (step = 0 or excluded > 0)
order by step
