-- One note per unit type whose median unit has under 10 cases, in a multilevel profile fitted by `laplace`. That
-- approximation can underestimate the variance between such small units.
-- Empty unless an indicator uses: profile.
select
    indicator,
    format(
        'The median {} has only {:g} cases, so the Laplace fit may underestimate the profile''s variances. '
        || 'Set method = "mcmc".',
        unit_type, median(cases)
    ) as note
from profile_units
-- Keep the unit types whose variance is estimated. `depth` is 1 for the outer type (hospital), 2 for the inner (ward).
semi join profile_levels using (indicator, depth)
inner join profiles using (indicator)
where method = 'laplace'
group by indicator, unit_type
having median(cases) < 10
