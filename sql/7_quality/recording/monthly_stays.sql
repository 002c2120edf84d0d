-- One row per indicator, hospital (`unit`), month and `value_set`, with the number of stays that have the indicator's
-- diagnosis, and of their secondary diagnoses. A value set is one combination of flags and categories, such as a female
-- emergency admission. Several of the tests for a change in recording start from these counts.
select
    indicator,
    unit,
    month,
    value_set,
    count(*) as stays,
    sum(coding_depth)::bigint as secondary_diagnoses,
    sum(coding_depth * coding_depth)::bigint as secondary_diagnoses_squared
from recorded_candidates
group by all
