-- One finding per model of a multilevel profile that has not converged. The advice gives the diagnostics.
-- Empty unless an indicator uses: profile.
with chain_faults as (
    select
        indicator,
        model,
        format(
            'R-hat is up to {:.3f} and effective draws as few as {:.0f}, against limits of 1.01 and 400.',
            coalesce(max(r_hat), 'inf'::double), coalesce(min(effective_draws), 0)
        ) as fault
    -- A profile is a series of multilevel logistic models. Only those fitted by MCMC have these diagnostics.
    from profile_diagnostics
    group by indicator, model
)

select
    indicator,
    format('Model {} of the profile did not reach a reliable result, so its figures should not be used.', model)
        as message,
    model::varchar as subject,
    coalesce(fault, 'No maximum of the likelihood was found.')
    || ' Raise `draws` under mcmc. Under laplace, use fewer terms, or method = "mcmc".' as advice
from profile_models
left join chain_faults using (indicator, model)
-- An earlier step applies the limits that the advice quotes.
where not converged
