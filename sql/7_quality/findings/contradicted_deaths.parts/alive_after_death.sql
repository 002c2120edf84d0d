-- One row per stay that was under way when the patient died, but ends later with the patient alive. One of the records
-- must be wrong. The death is believed, and is counted.
select
    episode_key,
    episode_id,
    hospital,
    'ended with the patient recorded as alive, after the date of their death' as fault,
    'Check patient_id, the dates and died.' as advice
from stays_of_the_dead
where
    -- `died_on` is the patient's earliest recorded date of death. `died` says that this stay ended in death.
    discharged > died_on and not died
    -- Skip the stays that admitted_after_death.sql reports.
    and (admitted > died_on or (admitted = died_on and deaths_in_hospital > 0)) is not true
