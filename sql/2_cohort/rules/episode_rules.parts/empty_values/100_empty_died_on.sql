-- Candidates whose patient's only record of death was rejected, where the outcome depends on its date.
-- Source: this project.
-- Empty unless an indicator uses: outcome.death_within.
select indicator, 'the date of death cannot be read' as rule, true as is_empty_value, case_key
from outcome_definitions
inner join candidates using (indicator)
inner join patient_deaths using (patient_id)
where outcome.kind = 'death_within' and died_on is null
