-- Each fitted term of each model as an odds ratio, with its 95% Wald interval.
select
    indicator,
    model_id,
    term,
    estimate,
    std_error,
    exp(estimate) as odds_ratio,
    exp(estimate - 1.959963984540054 * std_error) as odds_ratio_lower,
    exp(estimate + 1.959963984540054 * std_error) as odds_ratio_upper,
    p_value
from fitted_terms
where status = 'fitted'
