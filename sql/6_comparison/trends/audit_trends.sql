-- Stops the build if a unit's trend contradicts the funnel plot. Where the comparison period is the last rolling year,
-- the two must give the unit the same observed and expected events, and agree on whether it is comparable.
with years as (
    select * from unit_trends
    where span = 'year'
)

select format('The trend of {} in {} contradicts the funnel. Please report this fault.', unit, indicator) as problem
from compared_units as funnel
-- funnel_years lists the indicators whose comparison period is the last rolling year.
semi join funnel_years using (indicator)
left join years using (indicator, unit, from_date, to_date)
where
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    is_own
    and (
        years.observed = funnel.observed
        and years.comparable = funnel.comparable
        and abs(years.expected - funnel.expected) <= 1e-6 * (1 + funnel.expected)
    ) is not true
