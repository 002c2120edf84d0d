-- One row per stay that was under way when the patient died, but ends later with the patient alive. The death is
-- believed, and is counted.
select
    episode_key,
    episode_id,
    hospital,
    'ended with the patient recorded as alive, after the date of their death' as fault,
    'Check patient_id, the dates and died.' as advice
from stays_of_the_dead
where
    discharged > died_on and not died
    and (admitted > died_on or (admitted = died_on and deaths_in_hospital > 0)) is not true
