-- A model of a profile has not converged.
-- Needs: profile.
with chain_faults as (
    select
        indicator,
        model,
        format(
            'R-hat is up to {:.3f} and effective draws as few as {:.0f}, against limits of 1.01 and 400.',
            coalesce(max(r_hat), 'inf'::double), coalesce(min(effective_draws), 0)
        ) as fault
    from profile_diagnostics
    group by indicator, model
)

select
    indicator,
    format(
        'Model {} of the profile has not converged, so do not use its figures. {}',
        model,
        coalesce(fault, 'The likelihood has no maximum within reach.')
    ) as message,
    model::varchar as subject,
    'Raise `draws` under mcmc. Under laplace, use fewer terms, or method = "mcmc".' as advice
from profile_models
left join chain_faults using (indicator, model)
where not converged
