-- A figure that its own counts would refute: an excess that is not between 0 and observed less expected, or comparable
-- units whose expected events do not add up to their observed.
select format('The excess of {} in {} contradicts its counts. Please report this fault.', unit, indicator) as problem
from compared_units
where (abs(2 * predicted - observed - expected) <= abs(observed - expected) + 1e-6) is not true

union all

select
    format('The expected events of {} do not add up to the observed. Please report this fault.', indicator) as problem
from compared_units
where comparable and is_recalibrated
group by indicator, peer_group
having (abs(sum(expected) - sum(observed)) <= 1e-6 * (1 + sum(observed))) is not true
