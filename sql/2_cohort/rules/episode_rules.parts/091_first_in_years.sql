-- Candidates whose patient had the indicator's diagnosis, in any position, in another episode at any hospital that
-- ended within so many years before this admission, its day included (see look_back).
-- Source: Ghith 2016 takes the first admission in five years.
-- Empty unless an indicator uses: cohort.first_in_years.
with with_history as (
    select indicator, case_key
    from look_back
    inner join code_lists using (list_id)
    where used_by = 'cohort.first_in_years'
)

select
    indicator,
    'had the diagnosis in the previous '
    || if(cohort.first_in_years = 1, 'year', cohort.first_in_years || ' years') as rule,
    case_key
from cohort_definitions
left join with_history using (indicator)
where cohort.first_in_years is not null
