-- One row per indicator, hospital and month, with its deaths in hospital (`cases`) and those that the deaths input
-- lacks (`total`). A register that misses these probably misses deaths after discharge too. recording_changes tests
-- that share against other months and other hospitals.
-- Empty unless an indicator uses: outcome.death_within.
select indicator, unit, month, 'patient_id' as column_name, count(*) as cases, count_if(not has_link) as total
-- These are the stays with the indicator's diagnosis and a patient_id, before any exclusion.
from linked_candidates
cross join follow_up_ends
-- Keep the indicators of death within so many days, and the deaths in the period that the register covers.
where seeks_deaths and died and discharged <= deaths_known_to
group by indicator, unit, month
