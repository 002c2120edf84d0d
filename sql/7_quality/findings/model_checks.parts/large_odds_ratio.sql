-- One finding per model and comorbidity with an odds ratio over 10, which suggests that it is coded after the event.
select
    indicator,
    model_id,
    format(
        '{} is so strongly linked to the outcome that it is probably recorded as part of the outcome itself. Allowing '
        || 'for it may hide poor care.',
        upper(term[1]) || replace(term[2:], '_', ' ')
    ) as message,
    term as subject,
    'Remove the term, or supply present_on_admission.' as advice
from coefficients
inner join risk_variables using (indicator)
where term = variable and risk_variables.kind = 'comorbidity' and odds_ratio > 10
