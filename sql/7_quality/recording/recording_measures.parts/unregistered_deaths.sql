-- One row per indicator, hospital and month, with its deaths in hospital (`cases`) and those that the deaths input
-- lacks (`total`). A register that misses these probably misses deaths after discharge too.
-- Needs: outcome.death_within.
select indicator, unit, month, 'patient_id' as column_name, count(*) as cases, count_if(not has_link) as total
from linked_candidates
cross join follow_up_ends
where seeks_deaths and died and discharged <= deaths_known_to
group by indicator, unit, month
