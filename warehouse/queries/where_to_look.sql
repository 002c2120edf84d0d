-- Where should a unit look? The events of each level that stands out with an excess, least expected first.
select
    indicator,
    unit,
    dimension,
    level,
    observed,
    round(expected, 1) as expected,
    episode_id,
    discharged,
    round(risk, 3) as risk
from breakdowns
inner join breakdown_events using (indicator, unit, dimension, level)
where direction = 'higher' and ratio > 1
order by indicator, unit, dimension, level, risk, episode_id
