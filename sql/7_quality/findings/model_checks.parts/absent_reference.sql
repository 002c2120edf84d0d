-- One note per risk model and variable whose reference level (the category with which the others are compared) no case
-- has. Another level takes its place, which changes what the odds ratios mean. Models of diagnosis groups are skipped.
select
    indicator,
    model_id,
    format('No case has the reference level {}={}, so {} is the reference.', variable, reference, term) as note
from fitted_terms
inner join scoring_models using (indicator, model_id)
inner join risk_variables using (indicator)
where
    -- A term is named variable=level. Find the one that the fit used as the reference, if it is not the one asked for.
    diagnosis_group is null and status in ('reference', 'constant') and starts_with(term, variable || '=')
    and term <> variable || '=' || reference
