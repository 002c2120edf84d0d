-- One row per parameter sampled by MCMC. The limits are those of Vehtari and others (2021).
with parameters as (
    select indicator, model, 'coefficient' as kind, term as parameter, r_hat, effective_draws from profile_coefficients
    union all
    select indicator, model, 'variance' as kind, unit_type as parameter, r_hat, effective_draws from profile_levels
)

select parameters.*, coalesce(r_hat <= 1.01 and effective_draws >= 400, false) as converged
from parameters
inner join profiles using (indicator)
where method = 'mcmc'
order by indicator, model, kind, parameter
