-- Candidates who died in hospital, where only a survivor can have the outcome: readmission and long stay.
-- Source: this project.
-- Empty unless an indicator uses: outcome.readmission or outcome.long_stay.
select outcome_descriptions.indicator, 'died, so not at risk' as rule, case_key
from outcome_descriptions
left join outcomes on outcome_descriptions.indicator = outcomes.indicator and died_in_care
where outcome_descriptions.survivors_only
