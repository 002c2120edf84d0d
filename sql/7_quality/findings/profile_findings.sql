-- Warnings about each profile: models that are missing or unsound, variances that are not to be had, and its terms.
-- Needs: profile.
with unfitted as (
    select indicator, cases, events, event_name
    from profiles
    inner join indicators using (indicator)
    anti join profile_fits using (indicator)
    where cases > 0
),

chain_faults as (
    select
        indicator,
        model,
        format(
            'R-hat is up to {:.3f} and effective draws as few as {:.0f}, against limits of 1.01 and 400.',
            coalesce(max(r_hat), 'inf'::double), coalesce(min(effective_draws), 0)
        ) as fault
    from profile_diagnostics
    group by indicator, model
),

unknown_variances as (
    select indicator, model, unit_type, depth, units, min(units) over (partition by indicator) as outer_units
    from profile_variances
    qualify variance is null and model = min(model) over (partition by indicator, depth, variance)
),

small_units as (
    select indicator, unit_type, median(cases) as typical_cases
    from profile_units
    semi join profile_levels using (indicator, depth)
    inner join profiles using (indicator)
    where method = 'laplace'
    group by all
    having median(cases) < 10
),

findings as (
    select
        'no_profile' as kind,
        indicator,
        cases as affected,
        format(
            'There is no profile: it needs cases with and without the outcome, and has {:,} {} in {:,} cases.',
            events, event_name, cases
        ) as message
    from unfitted

    union all by name

    select
        'not_converged' as kind,
        indicator,
        format(
            'Model {} of the profile has not converged, so do not use its figures. {}',
            model,
            coalesce(fault, 'The likelihood has no maximum within reach.')
        ) as message
    from profile_models
    left join chain_faults using (indicator, model)
    where not converged

    union all by name

    select
        'profile_variance' as kind,
        indicator,
        format(
            'Model {} of the profile cannot give the {} variance: {}.',
            model,
            unit_type,
            case
                when units = 1 then 'there is only one such unit'
                when depth = 2 and units = outer_units then format('every {} has only one', outer_type)
                else 'each such unit has a single case, or the terms already account for every difference'
            end
        ) as message
    from unknown_variances
    inner join profiles using (indicator)

    union all by name

    select
        'profile_small_units' as kind,
        indicator,
        format(
            'The median {} has only {:g} cases, so the Laplace fit may underestimate the profile''s variances. '
            || 'Set method = "mcmc".',
            unit_type, typical_cases
        ) as message
    from small_units

    union all by name

    select * from profile_term_findings
)

select kind, indicator, null::varchar as unit, affected, message
from findings
