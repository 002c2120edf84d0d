-- Cases and events by risk, for each period under the models that score it and under the model refitted on it.
-- Risks equal to 12 decimals are ties.
select
    periods.indicator,
    period,
    purpose = 'refit' as refitted,
    period || if(purpose = 'refit', ' refitted', '') as curve,
    round(risk, 12) as risk,
    sum(cases)::bigint as cases,
    sum(events)::bigint as events
from slice_risks
inner join periods on slice_risks.indicator = periods.indicator and slice_from between period_from and period_to
where purpose = 'score' or (purpose = 'refit' and model_id = period)
group by all
