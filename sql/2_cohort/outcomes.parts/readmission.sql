-- An emergency admission to any hospital within so many days of the spell's end, the last day included, among patients
-- who left it alive. With overnight_only, one that ends on the day it begins does not count. spell_stays and spells say
-- what a spell and an emergency are.
-- Source: this project.
-- Empty unless an indicator uses: outcome.readmission.
with stays as (
    select same_day_return, episode_key, spell, ended, died_in_spell, next_readmission, next_overnight_readmission
    from spell_stays
    inner join spells using (same_day_return, patient_id, spell)
),

readmission_definitions as (
    select indicator, outcome, outcome.same_day_return is true as same_day_return
    from outcome_definitions
    where outcome.kind = 'readmission'
)

select
    indicator,
    format('Emergency readmission to any hospital within {} days', outcome.days)
    || if(same_day_return, ', the day of discharge included', '') as description,
    'readmissions' as event_name,
    true as survivors_only,
    'the extract' as followed_in,
    stays_known_to - outcome.days as last_follow_up_start,
    case_key,
    spell,
    ended as follow_up_start,
    -- A patient who came back on the day of discharge, and died, had left alive.
    died_in_spell or died_on < ended or (died_on = ended and next_readmission is distinct from ended) as died_in_care,
    if(outcome.overnight_only, next_overnight_readmission, next_readmission) <= ended + outcome.days as observed
from readmission_definitions
cross join follow_up_ends
left join candidates using (indicator)
left join stays using (same_day_return, episode_key)
left join patient_deaths using (patient_id)
