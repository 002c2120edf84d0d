-- Could transfers to other hospitals explain a result? The cohort counts those patients as survivors, although they may
-- die elsewhere. There is one row per result that is checked for data problems (an alert's cases, or a unit's months in
-- the comparison between units), if its expected events come from a baseline. `observed_without` and `expected_without`
-- are its events after removing transfers out. The remaining risks are scaled up as the baseline's would be without its
-- transfers. If the cohort excludes transfers, left_out.sql adds them back instead.
with keeping_transfers as (
    select indicator from applicable_checks
    where check_name = 'without_transfers'
),

daily_transfers as (
    select
        indicator,
        unit,
        diagnosis_group,
        discharged,
        count(*) as transfers,
        sum(observed) as events,
        sum(exact_expected) as risks
    -- Candidates are the stays with the indicator's diagnosis, before any exclusion.
    from scored_cases
    semi join keeping_transfers using (indicator)
    where transfer_out
    group by all
),

period_transfers as (
    select period_id, sum(transfers)::bigint as transfers, sum(events) as events, sum(risks)::double as risks
    from judged_periods
    inner join daily_transfers using (indicator, unit)
    where
        discharged between from_date and to_date
        and (judged_periods.diagnosis_group <> daily_transfers.diagnosis_group) is not true
    group by period_id
),

-- An empty `unit` or `diagnosis_group` means all of them.
baseline_transfers as (
    select
        diagnosis_group,
        baseline_id,
        baseline_cases.unit,
        count(*) as transfers,
        sum(exact_expected) as risks
    from baseline_cases
    semi join keeping_transfers using (indicator)
    where transfer_out
    group by baseline_id, cube (baseline_cases.unit, diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group is not null
),

baseline_shares as (
    select
        period_id,
        coalesce(transfers, 0) / baseline_cases as usual_share,
        coalesce(risks, 0) / baseline_expected as usual_risk_share,
        -- `compared_with` names a unit that is compared with its own baseline, whose risks are scaled by its O/E then.
        if(totals.compared_with is null, 1, baseline_observed / baseline_expected) as moved_by,
        if(totals.compared_with is null, 'an average', 'its own figure') as whose_share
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
    coalesce(transfers, 0) / cases as own_share,
    -- The two shares are quoted only if they differ by more than chance.
    case
        when abs(own_share - usual_share) > 2 * sqrt(usual_share * (1 - usual_share) / cases)
            then format(
                'It moved {:.1f}% of these patients to other hospitals, against {} of {:.1f}% in the past.',
                100 * own_share, whose_share, 100 * usual_share
            )
    end as cause,
    'Allowing for how often patients are moved to another hospital' as words,
    observed - coalesce(events, 0) as observed_without,
    greatest(expected - moved_by * coalesce(risks, 0), 0) / (1 - usual_risk_share) as expected_without
from judged_periods
semi join keeping_transfers using (indicator)
inner join baseline_shares using (period_id)
left join period_transfers using (period_id)
where (transfers > 0 or usual_share > 0) and usual_risk_share < 1
