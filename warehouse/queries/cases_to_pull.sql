-- Which cases should be pulled for a signal? The events in its review window, least expected first.
-- This takes the latest signal of excess events. For another, add its indicator and unit to the first WHERE.
with chosen_signal as (
    select
        indicator,
        unit,
        review_from_case,
        case_number as signal_case,
        discharged as signalled_on
    from signals
    where direction = 'worse'
    order by discharged desc, indicator asc, unit asc, case_number desc, level desc
    limit 1
)

select
    indicator,
    unit,
    signalled_on,
    case_number,
    episode_id,
    discharged,
    round(expected, 3) as risk
from vlad
inner join chosen_signal using (indicator, unit)
where case_number between review_from_case and signal_case and observed = 1
order by expected, case_number
