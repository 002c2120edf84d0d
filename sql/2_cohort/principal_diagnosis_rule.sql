-- The episodes that have one of the indicator's principal diagnoses, or every episode if it names none. This rule and
-- procedures_rule list the episodes that pass, since most of an extract does not.
-- Source: the built-in codes are those of Andrianopoulos 2012 (infarction, stroke, heart failure), Queensland Health
-- 2014 (pneumonia) and Ghith 2016 (heart failure).
with with_diagnosis as (
    select indicator, episode_key
    from episode_codes
    inner join code_matches using (code)
    where is_principal and used_by = 'cohort.principal_diagnosis'
),

every_episode as (
    select episode_key from episodes
    union all
    select episode_key from rejected_episodes
)

select
    indicator,
    'principal diagnosis not in ' || array_to_string(cohort.principal_diagnosis, ', ') as rule,
    episode_key
from cohort_definitions
left join with_diagnosis using (indicator)
where cohort.principal_diagnosis is not null

union all

select indicator, null as rule, episode_key
from cohort_definitions
cross join every_episode
where cohort.principal_diagnosis is null
