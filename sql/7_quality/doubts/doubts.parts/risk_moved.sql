-- Periods in whose months the unit's mean risk is two thirds of its baseline's or less, or half as much again, after
-- allowing for how the other units' moved, and by four standard errors. A risk factor that is now recorded otherwise
-- does that, as when emergencies are entered as planned admissions. The risks are scaled back.
-- Needs: baseline.
with in_baselines as (
    select
        indicator as chart,
        baseline_id,
        unit,
        sum(cases) as cases_before,
        sum(expected)::double / cases_before as risk_before,
        (sum(sum(expected)) over all_units - sum(expected))::double
        / nullif(sum(cases_before) over all_units - cases_before, 0) as others_before
    from chart_totals
    where in_baseline and not is_monitored
    group by indicator, baseline_id, unit
    window all_units as (partition by indicator, baseline_id)
),

months as (
    select
        baseline_id,
        unit,
        diagnosis_group as counted_group,
        month,
        sum(cases) as own_cases,
        sum(expected) as risks,
        sum(expected - variance) as squares,
        sum(own_cases) over all_units - own_cases as other_cases,
        sum(risks) over all_units - risks as other_risks
    from group_months
    where is_monitored
    group by baseline_id, unit, month, rollup (diagnosis_group)
    having grouping(diagnosis_group) = 1 or diagnosis_group in (select diagnosis_group from judged_periods)
    window all_units as (partition by baseline_id, month, diagnosis_group)
),

moves as (
    select
        period_id,
        risk_before,
        sum(risks)::double / sum(own_cases) as risk_now,
        ln(risk_now / risk_before) as own_move,
        ln(nullif(sum(other_risks)::double / nullif(sum(other_cases), 0), 0) / nullif(others_before, 0)) as others_move,
        greatest(least(sign(own_move) * (own_move - coalesce(others_move, 0)), abs(own_move)), 0) as move,
        (sum(squares)::double / sum(own_cases) / risk_now ^ 2 - 1) * (1 / sum(own_cases) + 1 / cases_before) as error
    from judged_periods
    inner join in_baselines using (chart, baseline_id, unit)
    inner join months using (baseline_id, unit)
    where
        diagnosis_group is not distinct from counted_group
        and month between date_trunc('month', from_date) and to_date
        and risk_before > 0
        and risks > 0
    group by period_id, risk_before, cases_before, others_before
)

select
    period_id,
    'risk_moved' as doubt,
    format(
        'Its patients'' recorded risk has moved from {:.1f}% in the baseline to {:.1f}%. If only the recording changed',
        100 * risk_before, 100 * risk_now
    ) as words,
    observed as observed_without,
    least(expected * exp(sign(gap) * move), cases) as expected_without
from moves
inner join judged_periods using (period_id)
where move >= ln(1.5) and move ^ 2 >= 16 * error and sign(own_move) = -sign(gap)
