-- One row per stay of a patient who is recorded as dying twice in hospital, or on dates more than a day apart (a death
-- near midnight can differ by one day). The identifier or a date must be wrong. The earliest date in either input is
-- used. Under `in_hospital_death`, each episode still counts.
select
    episode_key,
    episode_id,
    hospital,
    'belonged to a patient whose death is recorded twice or on different dates' as fault,
    'Check patient_id and the dates.' as advice
from stays_of_the_dead
-- `died_on` and `last_recorded_on` are the earliest and the latest dates of death in the patient's records.
where last_recorded_on > died_on + 1 or deaths_in_hospital > 1
