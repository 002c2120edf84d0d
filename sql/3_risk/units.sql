-- Each indicator's units, and the units that have cases in each diagnosis group that is charted.
with in_groups as (
    select distinct group_indicators.indicator, base_indicator, unit
    from group_indicators
    inner join scored_cases
        on base_indicator = scored_cases.indicator and group_indicators.diagnosis_group = scored_cases.diagnosis_group
)

select * from cohort_units

union all by name

select in_groups.indicator, cohort_units.* exclude (indicator)
from in_groups
inner join cohort_units on base_indicator = cohort_units.indicator and in_groups.unit = cohort_units.unit

order by indicator, unit
