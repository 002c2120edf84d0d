-- The cases of each active alert's window, least expected first: for a worse alert the events at the lowest risk,
-- for a better one the cases at the highest risk that had none.
select
    alert_id,
    indicator,
    unit,
    name,
    case_number,
    episode_id,
    discharged,
    vlad.observed::integer as observed,
    round(vlad.expected::double, 6) as expected
from alerts
inner join vlad using (indicator, unit)
where
    state = 'active'
    and not awaiting_data
    and case_number between from_case and to_case
    and indicator = $indicator
    and ($unit::varchar is null or unit = $unit)
order by alert_id, (vlad.expected - vlad.observed) * if(direction = 'worse', 1, -1), case_number
