-- A level of a profile's term has no events, or nothing else.
-- Needs: profile.
with separated as (
    select indicator, any_value(method) as method, string_agg(distinct term, ', ' order by term) as terms
    from profile_coefficients
    inner join profiles using (indicator)
    where separated
    group by indicator
)

select
    indicator,
    format(
        'The profile has no finite estimate of {}, since some level has no events or only events. {} '
        || 'Merge rare levels, or lower risk_groups.',
        terms,
        if(method = 'mcmc', 'Every term was given a Normal(0, 5²) prior.', 'Those odds ratios are left empty.')
    ) as message
from separated
