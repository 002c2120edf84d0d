-- Death within so many days of discharge or admission, the last day included, in any hospital or in the deaths input.
-- With last_stay_only each death counts once: the patient's earlier candidates are survivors.
-- Source: Ghith 2016 counts 30 days from discharge. England's SHMI gives each death to the last stay.
with earlier_stays as (
    select case_key
    from outcome_definitions
    inner join candidates using (indicator)
    inner join patient_deaths using (patient_id)
    where outcome.last_stay_only and coalesce(admitted, discharged) <= died_on
    qualify row_number() over (
        partition by indicator, patient_id
        order by died is true desc, discharged desc, admitted desc, episode_id desc
    ) > 1
)

select
    indicator,
    format('Death within {} days of {}', outcome.days, outcome.start)
    || if(outcome.last_stay_only, ', counted on the patient''s last stay', '') as description,
    'deaths' as event_name,
    'the deaths data' as followed_in,
    -- Which stay was the last is known only as far as the episodes go.
    least(deaths_known_to, if(outcome.last_stay_only, admissions_known_to, null)) - outcome.days
        as last_follow_up_start,
    case_key,
    if(outcome.start = 'admission', admitted, discharged) as follow_up_start,
    died_on <= follow_up_start + outcome.days and earlier_stays.case_key is null as observed
from outcome_definitions
cross join follow_up_ends
left join candidates using (indicator)
left join patient_deaths using (patient_id)
left join earlier_stays using (case_key)
where outcome.kind = 'death_within'
