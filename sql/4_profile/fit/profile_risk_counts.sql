-- Each cell's risk on each curve. Scoring once per pattern, with an exact sum, keeps equal risks equal.
with all_terms as (
    select indicator, profile_pattern, term, value from profile_pattern_terms
    union all
    select distinct indicator, profile_pattern, 'intercept' as term, 1 as value from profile_cells
),

pattern_scores as (
    select indicator, model, profile_pattern, sum((estimate * value)::decimal(38, 18))::double as log_odds
    from all_terms
    inner join profile_coefficients using (indicator, term)
    group by all
),

outer_residuals as (
    select indicator, model, unit as outer_unit, residual as outer_residual
    from profile_residuals
    where depth = 1
),

inner_residuals as (
    select indicator, model, unit as inner_unit, residual as inner_residual
    from profile_residuals
    where depth = 2
),

scores as (
    select
        *,
        log_odds
        + if(depth = 2, 0, coalesce(outer_residual, 0))
        + if(depth = 1, 0, coalesce(inner_residual, 0)) as score
    from profile_cells
    inner join profile_curves using (indicator)
    inner join pattern_scores using (indicator, model, profile_pattern)
    left join outer_residuals using (indicator, model, outer_unit)
    left join inner_residuals using (indicator, model, inner_unit)
)

select indicator, curve, round(1 / (1 + exp(-score)), 12) as risk, cases, events
from scores
