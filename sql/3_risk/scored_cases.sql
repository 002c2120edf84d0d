-- One row per case that a model scores. With no baseline, a case is both in the baseline and monitored.
select
    case_key,
    indicator,
    unit,
    episode_id,
    discharged,
    diagnosis_group,
    model_id,
    risk_pattern,
    observed,
    risk as expected,
    -- Sums of this copy are exact, so no total depends on the order of the rows or on the number of threads.
    risk::decimal(18, 17) as exact_expected,
    discharged between baseline_from and baseline_to as in_baseline,
    discharged between monitor_from and monitor_to as is_monitored
from case_patterns
inner join slice_risks using (indicator, slice_from, pattern_id)
inner join indicator_dates using (indicator)
where purpose = 'score'
