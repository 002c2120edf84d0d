-- Stops the build if the comparison between units contradicts its own counts. A unit's shrunken estimate of its events
-- (`predicted`) must lie between its observed and expected events. After recalibration, the expected events of the
-- comparable units must add up to their observed events.
select format('The excess of {} in {} contradicts its counts. Please report this fault.', unit, indicator) as problem
from compared_units
-- This tests that `predicted` is no further from the midpoint of the two than they are. A null also fails.
where (abs(2 * predicted - observed - expected) <= abs(observed - expected) + 1e-6) is not true

union all

select
    format('The expected events of {} do not add up to the observed. Please report this fault.', indicator) as problem
from compared_units
where comparable and is_recalibrated
group by indicator, peer_group
having (abs(sum(expected) - sum(observed)) <= 1e-6 * (1 + sum(observed))) is not true
