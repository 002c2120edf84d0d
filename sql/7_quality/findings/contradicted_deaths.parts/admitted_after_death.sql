-- One row per stay that begins after the patient's death, or begins on the day of a death in hospital and later ends
-- with the patient alive. The death is believed, so the stay is not a case of `death_within` or `readmission`.
select
    episode_key,
    episode_id,
    hospital,
    'began after the patient''s recorded death' as fault,
    'Check patient_id and the dates.' as advice
from stays_of_the_dead
where admitted > died_on or (admitted = died_on and discharged > died_on and deaths_in_hospital > 0 and not died)
