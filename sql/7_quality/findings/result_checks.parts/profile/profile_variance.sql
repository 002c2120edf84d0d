-- One note per unit type whose between-unit variance a multilevel profile cannot estimate, with the reason.
-- Empty unless an indicator uses: profile.
with unknown_variances as (
    select indicator, model, unit_type, depth, units, min(units) over (partition by indicator) as outer_units
    from profile_variances
    -- A profile is a series of numbered models. Name only the first in which the variance is missing.
    qualify variance is null and model = min(model) over (partition by indicator, depth, variance)
)

select
    indicator,
    format(
        'Model {} of the profile cannot give the {} variance: {}.',
        model,
        unit_type,
        case
            when units = 1 then format('there is only one {}', unit_type)
            -- Depth 2 is the inner unit type, such as wards, within an outer type such as hospitals.
            when depth = 2 and units = outer_units then format('every {} has only one', outer_type)
            else format('each {} has a single case, or the terms already account for every difference', unit_type)
        end
    ) as note
from unknown_variances
inner join profiles using (indicator)
