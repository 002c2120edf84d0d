-- Each spline's odds ratio against its median value, under each model that scores cases. Where it interacts with
-- another variable, this is at that one's reference level or median.
-- Needs: risk.splines.
with points as (
    select distinct indicator, variable, value, term, term_value from number_quantiles
    semi join spline_knots using (indicator, variable)
)

select
    indicator,
    model_id,
    variable,
    value,
    exp(least(sum(centred_estimate * (term_value - median_value) order by term), 700)) as odds_ratio
from points
inner join model_terms using (indicator, variable, term)
group by all
order by indicator, model_id, variable, value
