-- Could unreliable patient identifiers explain a result? There is one row per result that is checked for data problems
-- (an alert's cases, or a unit's months in the comparison between units) where they could, with a sentence for readers
-- and no corrected figures. Each case with a doubtful identifier may change one outcome. So the row is given if such
-- cases number a third of observed minus expected events (`gap`), or if the baseline has enough of them to bias its
-- model that much.
-- Empty unless an indicator uses: patient_id.
with links as (
    select indicator, case_key, file = 'shared_patient_ids' as may_add_events from doubtful_links
    union all
    select indicator, case_key, true as may_add_events from linked_candidates
    semi join contradicted_deaths using (episode_key)
),

unreliable_cases as (
    select indicator, case_key, unit, discharged, diagnosis_group, bool_or(may_add_events) as may_add_events
    from links
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    inner join candidates using (indicator, case_key)
    left join grouped_codes using (indicator, principal_code)
    group by all
),

in_period as (
    select period_id, count(*) as episodes
    from judged_periods
    inner join unreliable_cases using (indicator, unit)
    where
        discharged between from_date and to_date
        -- A failed link can only hide an event, so only a wrong match can explain too many events.
        and (gap < 0 or may_add_events)
        and (judged_periods.diagnosis_group <> unreliable_cases.diagnosis_group) is not true
    group by period_id
),

in_baseline as (
    select baseline_id, count(*) as episodes, count(*) / nullif(baseline_observed, 0) as share_of_events
    from unreliable_cases
    inner join baselines using (indicator)
    inner join risk_definitions using (indicator)
    inner join baseline_totals using (baseline_id)
    where
        chart = indicator and compared_with is null and not is_supplied
        and discharged between baseline_from and baseline_to
    group by baseline_id, baseline_observed
)

select
    period_id,
    'patient_ids' as doubt,
    if(
        in_period.episodes >= abs(gap) / 3,
        format(
            'For {:,} of these stays, the patient''s other records may be missed or wrongly matched', in_period.episodes
        ),
        format(
            'The expected number is based on earlier stays. For {:,} of those, the patient''s other records may be '
            || 'missed or wrongly matched',
            in_baseline.episodes
        )
    ) as words
from judged_periods
left join in_period using (period_id)
left join in_baseline using (baseline_id)
where in_period.episodes >= abs(gap) / 3 or expected * share_of_events >= abs(gap) / 3
