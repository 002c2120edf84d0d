-- Who is nearest a limit? The 20 charts closest to a signal of excess events, as of their last case.
-- Nearness is the CUSUM as a share of its limit: 1 is a signal. For the other side, use nearness_better.
select
    indicator,
    unit,
    name,
    round(nearness_worse, 2) as nearness,
    status,
    cases,
    observed,
    round(expected, 1) as expected,
    last_discharged
from unit_status
where nearness_worse > 0
order by nearness_worse desc, indicator asc, unit asc
limit 20
