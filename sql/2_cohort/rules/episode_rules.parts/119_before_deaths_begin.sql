-- Candidates who left hospital before the deaths input begins. A death after that stay would go unseen.
-- Source: this project.
-- Empty unless an indicator uses: outcome.death_within.
select indicator, 'follow-up begins before the deaths data does' as rule, case_key
from outcome_definitions
cross join follow_up_ends
inner join candidates using (indicator)
where outcome.kind = 'death_within' and discharged < deaths_known_from
