-- A comorbidity has an odds ratio over 10.
select
    indicator,
    model_id,
    format(
        '{} raises the odds more than tenfold. It is probably coded as part of the outcome itself, so allowing '
        || 'for it may hide poor care.',
        upper(term[1]) || replace(term[2:], '_', ' ')
    ) as message,
    term as subject,
    'Remove the term, or supply present_on_admission.' as advice
from coefficients
inner join risk_variables using (indicator)
where term = variable and risk_variables.kind = 'comorbidity' and odds_ratio > 10
