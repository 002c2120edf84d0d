-- Each period under a model with no comorbidities, which no hospital's way of coding them can move.
with risks_without as (
    select indicator, slice_from, pattern_id, risk as risk_without
    from slice_risks
    where purpose = 'no_comorbidities'
),

risks as (
    select indicator, slice_from, pattern_id, risk, risk_without
    from slice_risks
    inner join risks_without using (indicator, slice_from, pattern_id)
    where purpose = 'score'
)

select
    period_id,
    'comorbidities' as doubt,
    'With no comorbidities in the model' as words,
    judged_periods.observed as observed_without,
    expected * sum(risk_without::decimal(18, 17))::double / sum(risk::decimal(18, 17))::double as expected_without
from judged_periods
inner join case_patterns using (indicator, unit)
inner join risks using (indicator, slice_from, pattern_id)
where discharged between from_date and to_date
group by period_id, judged_periods.observed, expected
