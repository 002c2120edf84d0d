-- One row per model to fit: each window's, or with by_diagnosis one for each of its groups, named as in baseline/I63.
select
    fit_periods.*,
    concat_ws('/', window_id, diagnosis_group) as model_id,
    diagnosis_group,
    risk_definitions.model_hash,
    select_backward,
    is_supplied,
    is_published,
    recalibrate,
    -- A closed model is kept for later runs: the data has passed its last day, and its outcomes are all known.
    coalesce(
        purpose = 'score' and has_baseline and not fits_monitored
        and fitted_to < covered_to and fitted_to <= coalesce(last_follow_up_start, fitted_to),
        false
    ) as closed
from fit_periods
inner join risk_definitions using (indicator)
inner join indicator_dates using (indicator)
inner join outcome_descriptions using (indicator)
left join model_groups using (indicator)
cross join extract_span
