-- Which deaths were least expected? Each mortality indicator's ten with the lowest risk, whether or not the unit
-- signalled. A low risk can also mean that the patient's other diagnoses went uncoded.
select
    indicator,
    unit,
    name,
    episode_id,
    discharged,
    round(expected, 4) as risk
from vlad
inner join indicators using (indicator)
inner join units using (indicator, unit)
where outcome_kind in ('in_hospital_death', 'death_within') and parent_indicator is null and observed = 1
qualify row_number() over (partition by indicator order by expected, episode_id) <= 10
order by indicator, expected, episode_id
