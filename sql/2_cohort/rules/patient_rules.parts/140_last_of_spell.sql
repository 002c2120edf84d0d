-- For readmission, all but the last remaining candidate of each spell, so that a readmission counts once.
-- Source: this project.
-- Empty unless an indicator uses: outcome.readmission.
with earlier_in_spell as (
    select indicator, case_key
    from outcomes
    inner join candidates using (indicator, case_key)
    anti join episode_rules using (case_key)
    where spell is not null
    qualify row_number() over (partition by indicator, patient_id, spell order by discharged desc, episode_id desc) > 1
)

select indicator, 'part of the same stay as a later case' as rule, case_key
from outcome_definitions
left join earlier_in_spell using (indicator)
where outcome.kind = 'readmission'
