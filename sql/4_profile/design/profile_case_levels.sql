-- Each case's level of each category of its profile: the risk group, then the patient and context terms.
with risk_levels as (
    select case_key, profile_risk_scores.indicator, 1 as from_model, 'risk_group' as variable, level
    from profile_risk_scores
    inner join profile_groups
        on profile_risk_scores.indicator = profile_groups.indicator and depth = 0 and risk = amount
),

unit_tertiles as (
    select profile_units.indicator, profile_units.depth, unit, from_model, variable, level
    from profile_units
    inner join profile_groups using (indicator, depth)
    inner join profile_variables using (indicator)
    where cases = amount and unit_type = volume_of
),

volume_levels as (
    select case_key, indicator, from_model, variable, level
    from (
        select case_key, indicator, unnest([1, 2]) as depth, unnest([outer_unit, inner_unit]) as unit
        from profile_risk_scores
    ) as case_units
    inner join unit_tertiles using (indicator, depth, unit)
)

select * from risk_levels
union all
select * from volume_levels
union all
select case_key, indicator, from_model, variable, coalesce(categories[variable], 'unknown') as level
from profile_risk_scores
inner join profile_variables using (indicator)
where volume_of is null
