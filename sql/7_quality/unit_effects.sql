-- Is a unit different? Its shrunken effect over the last twelve monitored months, in logit P = logit E + μ + u.
with doubted as (
    select indicator, unit from weighed_doubts
    where period = 'effect' and check_data_first
)

select
    indicator,
    unit,
    from_date,
    to_date,
    cases,
    observed,
    expected,
    variance,
    coalesce(1 - conditional_variance / nullif(variance, 0), 0) as reliability,
    probability_worse,
    exp(effect) as odds_ratio,
    exp(effect_lower) as odds_ratio_lower,
    exp(effect_upper) as odds_ratio_upper,
    1 + excess / nullif(average, 0) as standardised_ratio,
    1 + excess_lower / nullif(average, 0) as standardised_ratio_lower,
    1 + excess_upper / nullif(average, 0) as standardised_ratio_upper,
    excess,
    excess_lower,
    excess_upper,
    (indicator, unit) in (select (indicator, unit) from doubted) as check_data_first
from effect_excess
inner join recent_effects using (indicator, unit)
inner join effect_periods using (indicator)
order by indicator, unit
