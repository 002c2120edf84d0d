-- One row per episode of a patient who has a recorded death, for the checks on stays that contradict the death.
select episode_key, episode_id, hospital, admitted, discharged, died, patient_deaths.*
from episodes
inner join patient_deaths using (patient_id)
