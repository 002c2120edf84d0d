-- Under `laplace`, the median unit has under 10 cases.
-- Needs: profile.
with small_units as (
    select indicator, unit_type, median(cases) as typical_cases
    from profile_units
    semi join profile_levels using (indicator, depth)
    inner join profiles using (indicator)
    where method = 'laplace'
    group by all
    having median(cases) < 10
)

select
    indicator,
    format(
        'The median {} has only {:g} cases, so the Laplace fit may underestimate the profile''s variances. '
        || 'Set method = "mcmc".',
        unit_type, typical_cases
    ) as message
from small_units
