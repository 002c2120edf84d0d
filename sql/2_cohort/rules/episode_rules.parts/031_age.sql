-- Candidates outside the indicator's age range, in whole years, ends included.
-- Source: 45-80 is from Ghith 2016, and 20-89 for pneumonia from Queensland Health 2014. The other built-in ranges,
-- 30-89 among them, are this project's defaults.
select
    cohort_definitions.indicator,
    format('age outside {}-{}', cohort.age.lowest, cohort.age.highest) as rule,
    'age' as column_name,
    case_key
from cohort_definitions
left join candidates
    on
        cohort_definitions.indicator = candidates.indicator
        and age not between cohort.age.lowest and cohort.age.highest
where cohort.age is not null
