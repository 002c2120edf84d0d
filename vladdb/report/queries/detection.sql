-- One row on what all the charts together can do. `false_alarms` adds up each chart's probability of a false worse
-- signal in a year, taking its limits as independent, which errs high. `share_covered` is the share of the charted
-- events of the commonest kind, deaths first, that lie on a chart which would catch doubled odds within a year.
with by_chart as (
    select 1 - product(1 - false_alarm_probability) as probability from unit_limits
    where direction = 'worse'
    group by indicator, unit
),

events as (
    select event_name, bool_or(detectable_odds_ratio <= 2) is true as is_covered
    from vlad
    inner join unit_status using (indicator, unit)
    inner join indicators using (indicator)
    where vlad.observed = 1
    group by event_name, episode_id
)

select
    event_name,
    avg(is_covered::integer) as share_covered,
    (select sum(probability) from by_chart) as false_alarms
from events
group by event_name
order by event_name <> 'deaths' asc, count(*) desc, event_name asc
limit 1
