-- The cohort rules in order, each with its words.
select
    step,
    remaining,
    step = max(step) over () as last,
    if(step = 0, 'All usable episodes', format('Less {:,}: {}', excluded, rule)) as words
from cohort_flow
where indicator = $indicator
order by step
