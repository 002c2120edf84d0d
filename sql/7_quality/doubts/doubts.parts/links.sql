-- Could unreliable patient identifiers explain a result? A result (`period_id`) is an alert, or a unit's comparison
-- with other units. It gets one row if they could, with a sentence for readers and no corrected figures. Each case with
-- a doubtful identifier may change one outcome, so the test is whether there are enough such cases.
-- Empty unless an indicator uses: patient_id.
with links as (
    -- `file` names the check that doubted the identifier. One that several people share can add events that are not the
    -- patient's, and so can one whose stays contradict a recorded death.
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
        -- `gap` is observed minus expected events. A failed link can only hide an event, so only a wrong match can
        -- explain too many events.
        and (gap < 0 or may_add_events)
        and (judged_periods.diagnosis_group <> unreliable_cases.diagnosis_group) is not true
    group by period_id
),

-- Doubtful cases in the baseline can bias the risk model, by up to their number as a share of its events.
in_baseline as (
    select baseline_id, count(*) as episodes, count(*) / nullif(baseline_observed, 0) as share_of_events
    from unreliable_cases
    inner join baselines using (indicator)
    inner join risk_definitions using (indicator)
    inner join baseline_totals using (baseline_id)
    where
        -- Take the totals of the whole indicator at all units. Risks that are supplied with the data cannot be biased.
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
-- The doubtful cases, in the result or through the baseline, must be able to account for a third of the gap.
where in_period.episodes >= abs(gap) / 3 or expected * share_of_events >= abs(gap) / 3
