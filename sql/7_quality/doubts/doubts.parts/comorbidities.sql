-- Each period under a model with no comorbidities, which no hospital's way of coding them can move. A unit's own
-- past has allowed already for how it coded them then.
-- Needs: risk.comorbidities or risk.charlson or risk.elixhauser or risk.frailty.
with risks_without as (
    select indicator, slice_id, pattern_id, risk as risk_without
    from slice_risks
    where purpose = 'no_comorbidities'
),

risks as (
    select indicator, slice_id, pattern_id, risk, risk_without
    from slice_risks
    inner join risks_without using (indicator, slice_id, pattern_id)
    where purpose = 'score'
),

ratios as (
    select
        period_id,
        sum(risk_without::decimal(18, 17)) filter (where discharged between from_date and to_date)::double
        / sum(risk::decimal(18, 17)) filter (where discharged between from_date and to_date)::double as in_period,
        sum(risk_without::decimal(18, 17)) filter (where is_own_past)::double
        / sum(risk::decimal(18, 17)) filter (where is_own_past)::double as in_own_past
    from (
        select
            period_id,
            from_date,
            to_date,
            discharged,
            risk,
            risk_without,
            compared_with is not null and discharged between baseline_from and baseline_to as is_own_past
        from judged_periods
        inner join scored_cases using (indicator, unit)
        inner join risks using (indicator, slice_id, pattern_id)
        where
            (discharged between from_date and to_date or is_own_past)
            and (judged_periods.diagnosis_group <> scored_cases.diagnosis_group) is not true
    ) as period_cases
    group by period_id
)

select
    period_id,
    'comorbidities' as doubt,
    'With no comorbidities in the model' as words,
    observed as observed_without,
    expected * in_period / coalesce(in_own_past, 1) as expected_without
from judged_periods
inner join ratios using (period_id)
where in_period is not null
