-- Each pattern's risk under each model. Scoring once per pattern, with an exact sum, keeps equal risks equal.
with patterns as (
    select distinct indicator, model_id, pattern_id from applied_counts
),

intercepts as (
    select indicator, model_id, estimate as intercept
    from fitted_terms
    where term = 'intercept'
),

summed as (
    select
        indicator,
        model_id,
        pattern_id,
        any_value(case when kind = 'supplied' then value end) as supplied_risk,
        sum(least(greatest(coalesce(effect * value, 0), -1e12), 1e12)::decimal(38, 18))::double as log_odds
    from patterns
    left join pattern_terms using (indicator, pattern_id)
    left join term_effects using (indicator, model_id, term)
    group by all
)

select
    indicator,
    model_id,
    pattern_id,
    -- For readers, in place of a hash.
    (dense_rank() over (partition by indicator order by pattern_id))::integer as risk_pattern,
    coalesce(supplied_risk, 1 / (1 + exp(least(-intercept - log_odds, 700)))) as risk
from summed
left join intercepts using (indicator, model_id)
