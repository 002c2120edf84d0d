-- Candidates of units that have fewer than so many left, over the whole period, after every other rule.
-- Source: Ghith 2016 takes hospitals with at least 50 cases.
-- Empty unless an indicator uses: cohort.min_unit_cases.
with minimums as (
    select indicator, minimum_unit_type, cohort.min_unit_cases
    from cohort_definitions
    inner join unit_definitions using (indicator)
    where cohort.min_unit_cases > 0
),

in_small_units as (
    select indicator, case_key
    from minimums
    inner join candidates using (indicator)
    inner join value_sets using (value_set)
    anti join episode_rules using (case_key)
    anti join patient_rules using (case_key)
    qualify count(*) over (partition by indicator, units[minimum_unit_type]) < min_unit_cases
)

select indicator, format('{} has fewer than {} cases', minimum_unit_type, min_unit_cases) as rule, case_key
from minimums
left join in_small_units using (indicator)
