-- One row per case of a profile, with its units from the outer to the inner.
-- Empty unless an indicator uses: profile.
with named as (
    select case_key, indicator, hospital, units[outer_type] as outer_unit, units[inner_type] as inner_label
    from profiles
    inner join cases using (indicator)
    inner join value_sets using (value_set)
),

-- Team 1 of one hospital is not team 1 of another, so labels that recur are spelled outer/inner, as wards are.
recurring as (
    select indicator
    from named
    where inner_label is not null
    group by indicator, inner_label
    having count(distinct outer_unit) > 1
)

select
    * exclude (inner_label),
    if(indicator in (select indicator from recurring), outer_unit || '/' || inner_label, inner_label) as inner_unit
from named
