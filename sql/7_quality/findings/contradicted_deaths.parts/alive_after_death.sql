-- A stay that was under way at the patient's death ends later, with the patient alive. The death wins, and counts.
select
    episode_key,
    episode_id,
    hospital,
    'ended with the patient alive, after their recorded death' as fault,
    'Check patient_id, the dates and died.' as advice
from stays_of_the_dead
where
    discharged > died_on and not died
    and (admitted > died_on or (admitted = died_on and deaths_in_hospital > 0)) is not true
