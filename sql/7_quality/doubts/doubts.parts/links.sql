-- Periods that could rest on doubtful links. These cannot be quantified, only bounded: each may change one outcome. So
-- they count if the unit has as many as a third of the gap. A link that fails can only hide an event, so it never
-- explains too many. They count for every unit if the baseline has so many that its model may be that far out.
-- Needs: patient_id.
with links as (
    select indicator, case_key, file = 'shared_patient_ids' as may_add_events from doubtful_links
    union all
    select indicator, case_key, true as may_add_events from linked_candidates
    semi join contradicted_deaths using (episode_key)
),

doubtful as (
    select indicator, case_key, unit, discharged, diagnosis_group, bool_or(may_add_events) as may_add_events
    from links
    inner join candidates using (indicator, case_key)
    left join grouped_codes using (indicator, principal_code)
    group by all
),

own as (
    select period_id, count(*) as episodes
    from judged_periods
    inner join doubtful using (indicator, unit)
    where
        discharged between from_date and to_date
        and (gap < 0 or may_add_events)
        and (judged_periods.diagnosis_group <> doubtful.diagnosis_group) is not true
    group by period_id
),

in_baseline as (
    select baseline_id, count(*) as episodes, count(*) / nullif(baseline_observed, 0) as share_of_events
    from doubtful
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
        own.episodes >= abs(gap) / 3,
        format('{:,} of these episodes have a patient identifier that may link wrongly, or not at all', own.episodes),
        format(
            'The expected risks rest on {:,} episodes whose patient identifier may link wrongly, or not at all',
            in_baseline.episodes
        )
    ) as words
from judged_periods
left join own using (period_id)
left join in_baseline using (baseline_id)
where own.episodes >= abs(gap) / 3 or expected * share_of_events >= abs(gap) / 3
