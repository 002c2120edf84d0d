-- The baseline of each chart by group as one row of counts, at its risk as the whole unit's past moves it.
select
    base_indicator as indicator,
    to_json([group_charts.indicator, group_charts.unit])::varchar as unit,
    greatest(cases * worth, observed) as cases,
    observed as events,
    1 / (1 + (1 - risk) / risk * exp(-shift)) as risk
from group_charts
inner join unit_pasts on base_indicator = unit_pasts.indicator and group_charts.unit = unit_pasts.unit
where cases is not null
