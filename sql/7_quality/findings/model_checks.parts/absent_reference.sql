-- One note per model and variable whose reference level no case has. Models of diagnosis groups are skipped.
select
    indicator,
    model_id,
    format('No case has the reference level {}={}, so {} is the reference.', variable, reference, term) as note
from fitted_terms
inner join scoring_models using (indicator, model_id)
inner join risk_variables using (indicator)
where
    diagnosis_group is null and status in ('reference', 'constant') and starts_with(term, variable || '=')
    and term <> variable || '=' || reference
