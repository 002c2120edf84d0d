-- Each indicator's units, and the units that have cases in each diagnosis group that is charted.
with in_groups as (
    select distinct indicator as base_indicator, unit, diagnosis_group
    from case_patterns
    where indicator in (select base_indicator from group_indicators)
)

select * from cohort_units

union all by name

select group_indicators.indicator, cohort_units.* exclude (indicator)
from in_groups
inner join group_indicators using (base_indicator, diagnosis_group)
inner join cohort_units on base_indicator = cohort_units.indicator and in_groups.unit = cohort_units.unit

order by indicator, unit
