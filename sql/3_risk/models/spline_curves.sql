-- Each spline's odds ratio against its median value, under each model that scores cases. Where it interacts with
-- another variable, this is at that one's reference level or median. Its interval is left out if that is a number.
-- Empty unless an indicator uses: risk.splines.
with points as (
    select distinct indicator, variable, value, term, term_value from number_quantiles
    semi join spline_knots using (indicator, variable)
),

moves as (
    select
        indicator,
        model_id,
        variable,
        value,
        term,
        estimate,
        centred_estimate,
        term_value - median_value as moved
    from points
    inner join model_terms using (indicator, variable, term)
),

errors as (
    select
        moves.indicator,
        moves.model_id,
        moves.variable,
        moves.value,
        sqrt(greatest(sum(moves.moved * others.moved * covariance order by moves.term, other_term), 0)) as std_error
    from moves
    inner join term_covariances using (indicator, model_id, term)
    inner join moves as others
        on
            (moves.indicator, moves.model_id, moves.value) = (others.indicator, others.model_id, others.value)
            and other_term = others.term
    group by all
    having bool_and(moves.estimate = moves.centred_estimate)
),

curves as (
    select indicator, model_id, variable, value, sum(centred_estimate * moved order by term) as log_odds
    from moves
    group by all
)

select
    indicator,
    model_id,
    variable,
    value,
    exp(least(log_odds, 700)) as odds_ratio,
    odds_ratio * exp(-1.959963984540054 * std_error) as odds_ratio_lower,
    case when std_error < 300 then odds_ratio * exp(1.959963984540054 * std_error) end as odds_ratio_upper
from curves
left join errors using (indicator, model_id, variable, value)
order by indicator, model_id, variable, value
