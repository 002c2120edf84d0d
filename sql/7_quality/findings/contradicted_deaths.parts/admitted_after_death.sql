-- One row per stay that begins after the patient's death, or begins on the day of a death in hospital and later ends
-- with the patient alive. The identifier or a date must be wrong. The death is believed, so the cohort rules of
-- `death_within` and `readmission` leave the stay out.
select
    episode_key,
    episode_id,
    hospital,
    'began after the patient''s recorded death' as fault,
    'Check patient_id and the dates.' as advice
from stays_of_the_dead
-- `died_on` and `deaths_in_hospital` come from all of the patient's records. `died` says that this stay ended in death.
where admitted > died_on or (admitted = died_on and discharged > died_on and deaths_in_hospital > 0 and not died)
