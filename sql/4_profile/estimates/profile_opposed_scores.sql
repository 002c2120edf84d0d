-- One row per context term of a unit type. Its POOR is the normal tail beyond z = |log odds ratio| / sqrt(2 variance).
with effect_draws as (
    select indicator, model, term, generate_subscripts(draws, 1) as draw, unnest(draws) as effect
    from profile_coefficients
    where finite

    union all

    select indicator, model, term, 0 as draw, estimate as effect
    from profile_coefficients
    where finite
),

per_draw as (
    select
        indicator,
        model,
        term,
        draw,
        -- At a variance of zero no pair is opposed. The tail beyond 40 is zero as a double.
        if(effect = 0, 0, least(abs(effect) / sqrt(2 * variance), 40)) as score
    from effect_draws
    inner join profile_terms using (indicator, term)
    inner join profile_variance_draws using (indicator, model, depth, draw)
)

select
    indicator,
    model,
    term,
    coalesce(any_value(score) filter (where draw = 0), median(score)) as z,
    least(z, quantile_cont(score, 0.025) filter (where draw > 0)) as z_lower,
    greatest(z, quantile_cont(score, 0.975) filter (where draw > 0)) as z_upper
from per_draw
group by indicator, model, term
