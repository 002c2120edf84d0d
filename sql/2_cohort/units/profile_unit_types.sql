-- One row per profile and unit type. Depth 1 is the outer type, and depth 2 is nested in it.
-- Empty unless an indicator uses: profile.
select indicator, 1 as depth, outer_type as unit_type
from profiles

union all

select indicator, 2 as depth, inner_type as unit_type
from profiles
where inner_type is not null
