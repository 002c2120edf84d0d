-- Candidates whose patient's records of death contradict each other or the stays.
-- Needs: patient_id.
select indicator, case_key, kind, fault
from linked_candidates
inner join contradicted_deaths using (episode_key)
