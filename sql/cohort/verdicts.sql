-- One row per excluded candidate, with the first rule that it fails. The last two rules compare the candidates that
-- pass all the others.
with first_failures as (
    select case_key, indicator, min(rule_order) as rule_order
    from failures
    inner join cohort_rules using (indicator, code)
    group by all
),

earlier_in_spell as (
    select case_key, indicator, 'same stay' as code
    from candidates
    anti join first_failures using (case_key)
    where spell is not null
    qualify row_number() over (partition by indicator, patient_id, spell order by discharged desc, episode_id desc) > 1
),

in_small_units as (
    select case_key, indicator, 'unit minimum' as code
    from candidates
    inner join definitions using (indicator)
    anti join first_failures using (case_key)
    anti join earlier_in_spell using (case_key)
    where min_unit_cases is not null
    qualify count(*) over (partition by indicator, labels[minimum_slot]) < min_unit_cases
),

late_failures as (
    select * from earlier_in_spell
    union all
    select * from in_small_units
)

select case_key, indicator, rule_order
from first_failures

union all

select case_key, indicator, rule_order
from late_failures
inner join cohort_rules using (indicator, code)
