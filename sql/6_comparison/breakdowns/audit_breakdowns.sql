-- Stops the build if the levels of a breakdown, such as weekday and weekend, do not add up to their unit's cases,
-- observed events and expected events.
-- Empty unless an indicator uses: monitor.breakdowns.
with summed as (
    select indicator, unit, dimension, sum(cases) as cases, sum(observed) as observed, sum(expected) as expected
    from breakdowns
    group by all
)

select format('{} in {} does not add up by {}. Please report this fault.', unit, indicator, dimension) as problem
from summed
inner join compared_units as whole using (indicator, unit)
where
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    is_own
    and (
        (summed.cases, summed.observed) = (whole.cases, whole.observed)
        and abs(summed.expected - whole.expected) <= 1e-6 * (1 + whole.expected)
    ) is not true
