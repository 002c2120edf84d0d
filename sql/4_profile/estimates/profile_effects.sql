-- One row per profile model and term, as an odds ratio. A context term of a unit type also has its POOR.
with finite_terms as (
    select indicator, model, term, estimate, std_error, estimate_lower, estimate_upper
    from profile_coefficients
    where finite
)

select
    indicator,
    model,
    term,
    coalesce(position, 0) as position,
    reference,
    estimate,
    std_error,
    exp(estimate) as odds_ratio,
    exp(estimate_lower) as odds_ratio_lower,
    exp(estimate_upper) as odds_ratio_upper,
    unit_type,
    opposed_share,
    opposed_share_lower,
    opposed_share_upper
from (select indicator, model, term from profile_coefficients) as all_terms
left join finite_terms using (indicator, model, term)
left join profile_terms using (indicator, term)
left join profile_unit_types using (indicator, depth)
left join profile_opposed_shares using (indicator, model, term)
order by indicator, model, coalesce(position, 0)
