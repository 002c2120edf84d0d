-- Each period that is judged against a baseline, without its transfers out. The cohort keeps those as survivors, though
-- their deaths count elsewhere. The remaining risks rise as the baseline's would without its own transfers. Where the
-- cohort leaves transfers out, left_out.sql puts them back instead.
with keeping as (
    select indicator from applicable_checks
    where check_name = 'without_transfers'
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

usual as (
    select
        period_id,
        coalesce(transfers, 0) / baseline_cases as usual_share,
        coalesce(risks, 0) / baseline_expected as usual_risk_share,
        if(totals.compared_with is null, 1, baseline_observed / baseline_expected) as moved_by,
        if(totals.compared_with is null, 'at all hospitals in the baseline', 'in its own baseline') as against
    from judged_periods
    inner join baseline_totals as totals using (chart, baseline_id)
    left join baseline_transfers as sent
        on
            totals.baseline_id = sent.baseline_id
            and judged_periods.diagnosis_group is not distinct from sent.diagnosis_group
            and totals.compared_with is not distinct from sent.unit
    where against_baseline and judged_periods.compared_with is not distinct from totals.compared_with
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
