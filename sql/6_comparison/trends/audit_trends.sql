-- A unit whose last rolling year is not its figure in the funnel, though the two cover the same months.
with latest as (
    select * from unit_trends
    where span = 'year'
)

select format('The trend of {} in {} contradicts the funnel. Please report this fault.', unit, indicator) as problem
from compared_units as funnel
inner join latest using (indicator, unit, from_date, to_date)
where
    is_own
    and (
        (latest.observed, latest.comparable) = (funnel.observed, funnel.comparable)
        and abs(latest.expected - funnel.expected) <= 1e-6 * (1 + funnel.expected)
    ) is not true
