-- The baseline's cases and events by diagnosis group and risk.
-- Empty unless an indicator uses: risk.by_diagnosis.
select
    indicator,
    diagnosis_group,
    'group ' || diagnosis_group as curve,
    risk,
    sum(cases)::bigint as cases,
    sum(events)::bigint as events
from slice_risks
semi join scoring_models using (indicator, model_id)
inner join indicator_dates using (indicator)
where purpose = 'score' and diagnosis_group is not null and slice_from between baseline_from and baseline_to
group by all
