-- Could deaths with no usable principal diagnosis explain a good result? No cohort can select such stays by diagnosis.
-- A result (`period_id`) is an alert, or a unit's comparison with other units. It gets one row if it has fewer deaths
-- than expected, and its hospital has such deaths. `observed_without` and `expected_without` are its deaths without the
-- problem: with all of the hospital's uncoded stays in that period added.
select
    period_id,
    'uncoded_deaths' as doubt,
    format('Including the stays that have no usable principal diagnosis ({:,} in all)', count(*)) as words,
    observed + count_if(died) as observed_without,
    -- An added stay takes the mean risk of the indicator's cases with the same outcome.
    expected + count_if(died) * risk_with_event + count_if(died is not true) * risk_without_event as expected_without
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join uncoded_episodes using (hospital)
inner join cohort_definitions using (indicator)
where
    is_whole_hospital -- The stays are known only by hospital, so wards and surgeons have no row.
    and event_name = 'deaths'
    and gap < 0 -- Observed minus expected deaths.
    and cohort.principal_diagnosis is not null
    and discharged between from_date and to_date
group by period_id, observed, expected, risk_with_event, risk_without_event
having count_if(died) > 0
