-- Whether each active alert says "check the data first". Its own doubts mark it, as do those of its unit's standing.
-- So do doubted alerts that hold a third of the gaps of all within a year of it, in one indicator and direction: the
-- unit gets one verdict. alerts.sql adds what reviews say.
with weighed as (
    select
        alert_id,
        base_indicator,
        charts.unit,
        direction,
        to_date,
        abs(observed - expected) as gap,
        alert_id in (
            select alert_id from alert_doubts
            where check_data_first
        ) as is_doubted
    from active_alerts
    inner join charts using (chart_id)
),

standings as (
    select indicator, unit from weighed_doubts
    where period = 'compared' and check_data_first
)

select
    alert_id,
    is_doubted
    or (base_indicator, unit) in (select (indicator, unit) from standings)
    or (3 * sum(gap) filter (where is_doubted) over nearby >= sum(gap) over nearby) is true as check_data_first
from weighed
window nearby as (
    partition by base_indicator, unit, direction
    order by to_date range between interval 1 year preceding and interval 1 year following
)
