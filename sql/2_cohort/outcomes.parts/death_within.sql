-- Death within so many days of discharge or admission, the last day included, in any hospital or in the deaths input.
-- With last_stay_only, earlier_stays then gives each death to one stay.
-- Source: Ghith 2016 counts 30 days from discharge.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    format('Death within {} days of {}', outcome.days, outcome.start)
    || if(outcome.last_stay_only, ', counted on the patient''s last stay', '') as description,
    'deaths' as event_name,
    -- Which stay was the last is known only as far as the episodes go.
    if(outcome.last_stay_only and admissions_known_to < deaths_known_to, 'the extract', 'the deaths data')
        as followed_in,
    if(followed_in = 'the extract', admissions_known_to, deaths_known_to) - outcome.days as last_follow_up_start,
    case_key,
    if(outcome.start = 'admission', admitted, discharged) as follow_up_start,
    died_on <= follow_up_start + outcome.days as observed
from outcome_definitions
cross join follow_up_ends
left join candidates using (indicator)
left join patient_deaths using (patient_id)
where outcome.kind = 'death_within'
