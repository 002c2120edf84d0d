-- Each period without its transfers out, where the cohort keeps them as survivors though their deaths count elsewhere.
-- The remaining risks rise as those that it is compared with would without theirs: all units' in the same months, or
-- the baseline's. Where the cohort leaves transfers out, left_out.sql puts them back instead.
with keeping as (
    select indicator
    from cohort_definitions
    inner join outcome_definitions using (indicator)
    where
        (outcome.kind = 'in_hospital_death' or outcome.last_stay_only)
        and not list_has_any(cohort['exclude'], ['transfer_in', 'transfer_out'])
),

days as (
    select
        indicator,
        scored_cases.unit,
        diagnosis_group,
        scored_cases.discharged,
        count(*) as transfers,
        sum(observed) as events,
        sum(exact_expected) as risks
    from candidates
    semi join keeping using (indicator)
    inner join scored_cases using (indicator, case_key)
    where transfer_out
    group by all
),

own as (
    select period_id, sum(transfers)::bigint as transfers, sum(events) as events, sum(risks)::double as risks
    from judged_periods
    inner join days using (indicator, unit)
    where
        discharged between from_date and to_date
        and (judged_periods.diagnosis_group <> days.diagnosis_group) is not true
    group by period_id
),

-- Empty in `unit` or `diagnosis_group` stands for all of them.
baseline_transfers as (
    select
        diagnosis_group,
        baseline_id,
        baseline_cases.unit,
        count(*) as transfers,
        sum(exact_expected) as risks
    from candidates
    semi join keeping using (indicator)
    inner join baseline_cases using (indicator, case_key)
    where transfer_out
    group by baseline_id, cube (baseline_cases.unit, diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group is not null
),

compared_transfers as (
    select indicator, unit, sum(transfers) as transfers, sum(risks) as risks
    from days
    inner join compared_periods using (indicator)
    where discharged between from_date and to_date
    group by all
),

in_comparison as (
    select
        indicator,
        unit,
        sum(if(comparable, coalesce(transfers, 0), 0)) over compared
        / sum(if(comparable, cases, 0)) over compared as usual_share,
        sum(if(comparable, coalesce(risks, 0), 0)) over compared::double
        / sum(if(comparable, modelled, 0)::decimal(38, 9)) over compared::double as usual_risk_share,
        expected / modelled as moved_by
    from compared_units
    left join compared_transfers using (indicator, unit)
    window compared as (partition by indicator, peer_group)
    qualify is_own
),

usual as (
    select
        period_id,
        coalesce(transfers, 0) / baseline_cases as usual_share,
        coalesce(risks, 0) / baseline_expected as usual_risk_share,
        if(totals.compared_with is null, 1, baseline_observed / baseline_expected) as moved_by,
        if(totals.compared_with is null, 'at all units in the baseline', 'in its own baseline') as against
    from judged_periods
    inner join baseline_totals as totals using (chart, baseline_id)
    left join baseline_transfers as sent
        on
            totals.baseline_id = sent.baseline_id
            and judged_periods.diagnosis_group is not distinct from sent.diagnosis_group
            and totals.compared_with is not distinct from sent.unit
    where period = 'alert' and judged_periods.compared_with is not distinct from totals.compared_with

    union all

    select period_id, usual_share, usual_risk_share, moved_by, 'at the units that it is compared with' as against
    from judged_periods
    inner join in_comparison using (indicator, unit)
    where period = 'compared'
)

select
    period_id,
    'transfers' as doubt,
    format(
        'It transferred out {:.1f}% of these patients, against {:.1f}% {}. With transfers left out',
        100 * coalesce(transfers, 0) / cases, 100 * usual_share, against
    ) as words,
    observed - coalesce(events, 0) as observed_without,
    greatest(expected - moved_by * coalesce(risks, 0), 0) / (1 - usual_risk_share) as expected_without
from judged_periods
semi join keeping using (indicator)
inner join usual using (period_id)
left join own using (period_id)
where (transfers > 0 or usual_share > 0) and usual_risk_share < 1
