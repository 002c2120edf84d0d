-- A data caveat: one row per judged period with fewer deaths than expected, with its figures after adding the episodes
-- that have no usable principal diagnosis. Those are known only by hospital, so wards and surgeons have no row.
select
    period_id,
    'uncoded_deaths' as doubt,
    format('Including the stays that have no usable principal diagnosis ({:,} in all)', count(*)) as words,
    observed + count_if(died) as observed_without,
    expected + count_if(died) * risk_with_event + count_if(died is not true) * risk_without_event as expected_without
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join uncoded_episodes using (hospital)
inner join cohort_definitions using (indicator)
where
    is_whole_hospital
    and event_name = 'deaths'
    and gap < 0
    and cohort.principal_diagnosis is not null
    and discharged between from_date and to_date
group by period_id, observed, expected, risk_with_event, risk_without_event
having count_if(died) > 0
