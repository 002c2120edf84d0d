-- The episodes of each patient with a recorded death.
select episode_key, episode_id, hospital, admitted, discharged, died, patient_deaths.*
from episodes
inner join patient_deaths using (patient_id)
