-- One row per excluded candidate, with the first rule that it fails. The last rules compare the candidates that
-- pass all the others.
with first_failures as (
    select case_key, indicator, min(rule_order) as rule_order
    from failures
    inner join cohort_rules using (indicator, code)
    group by all
),

counted_twice as (
    select case_key, indicator, 'same stay' as code
    from candidates
    anti join first_failures using (case_key)
    where spell is not null
    qualify row_number() over (partition by indicator, patient_id, spell order by discharged desc, episode_id desc) > 1

    union all

    -- The look-back misses a first admission that had not yet ended.
    select case_key, indicator, 'first' as code
    from candidates
    inner join definitions using (indicator)
    anti join first_failures using (case_key)
    where first_in_years is not null and spell is null
    qualify
        admitted < max(discharged) over (
            partition by indicator, patient_id order by admitted, discharged, episode_id
            rows between unbounded preceding and 1 preceding
        )
),

in_small_units as (
    select case_key, indicator, 'unit minimum' as code
    from candidates
    inner join definitions using (indicator)
    anti join first_failures using (case_key)
    anti join counted_twice using (case_key)
    where min_unit_cases is not null
    qualify count(*) over (partition by indicator, labels[minimum_slot]) < min_unit_cases
),

late_failures as (
    select * from counted_twice
    union all
    select * from in_small_units
)

select case_key, indicator, rule_order
from first_failures

union all

select case_key, indicator, rule_order
from late_failures
inner join cohort_rules using (indicator, code)
