-- Whose ratio has moved most? Each unit's latest twelve months beside the twelve before, where both are whole and
-- expect ten events or more. Intervals that overlap widely mean no clear change.
with years as (
    select * from unit_trends
    where span = 'year' and months = 12 and comparable and expected >= 10
)

select
    latest.indicator,
    latest.unit,
    latest.to_date,
    round(earlier.ratio, 2) as year_before,
    round(latest.ratio, 2) as ratio,
    round(latest.ratio_lower, 2) as ratio_lower,
    round(latest.ratio_upper, 2) as ratio_upper
from years as latest
inner join funnel using (indicator, unit, to_date)
inner join years as earlier
    on (latest.indicator, latest.unit) = (earlier.indicator, earlier.unit) and earlier.to_date = latest.from_date - 1
order by abs(latest.ratio - earlier.ratio) desc, latest.indicator asc, latest.unit asc
limit 20
