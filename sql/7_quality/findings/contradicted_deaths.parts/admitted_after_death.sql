-- A stay begins after the death, or on the day of a death in hospital and is left alive later. The death wins, and the
-- stay is no case of `death_within` or `readmission`.
select
    episode_key,
    episode_id,
    hospital,
    'began after the patient''s recorded death' as fault,
    'Check patient_id and the dates.' as advice
from stays_of_the_dead
where admitted > died_on or (admitted = died_on and discharged > died_on and deaths_in_hospital > 0 and not died)
