-- Death within so many days of discharge or admission, the last day included, in any hospital or in the deaths input.
-- Source: Ghith 2016 counts 30 days from discharge.
select
    indicator,
    format('Death within {} days of {}', outcome.days, outcome.start) as description,
    'deaths' as event_name,
    'the deaths data' as followed_in,
    deaths_known_to - outcome.days as last_follow_up_start,
    case_key,
    if(outcome.start = 'admission', admitted, discharged) as follow_up_start,
    died_on <= follow_up_start + outcome.days as observed
from outcome_definitions
cross join follow_up_ends
left join candidates using (indicator)
left join patient_deaths using (patient_id)
where outcome.kind = 'death_within'
