-- The monitored cases that each model scored and was not fitted to, with their events, by risk.
select
    slice_risks.indicator,
    curve,
    round(risk, 12) as risk,
    sum(cases)::bigint as cases,
    sum(events)::bigint as events
from slice_risks
inner join tested_models using (indicator, model_id)
inner join slices using (slice_id)
where purpose = 'score' and is_monitored and not (in_baseline and is_fitted_here)
group by all
