-- The baseline's cases and events by diagnosis group and risk.
select
    indicator,
    diagnosis_group,
    'group ' || diagnosis_group as curve,
    risk,
    sum(slice_risks.cases)::bigint as cases,
    sum(slice_risks.events)::bigint as events
from slice_risks
inner join models using (indicator, model_id)
inner join indicator_dates using (indicator)
where diagnosis_group is not null and slice_from between baseline_from and baseline_to
group by all
