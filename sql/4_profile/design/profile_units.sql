-- One row per unit of a profile, with its volume.
select
    indicator,
    depth,
    unit_type,
    if(depth = 1, outer_unit, inner_unit) as unit,
    outer_unit,
    count(*) as cases,
    sum(observed)::bigint as events
from profile_risk_scores
inner join profile_unit_types using (indicator)
group by all
