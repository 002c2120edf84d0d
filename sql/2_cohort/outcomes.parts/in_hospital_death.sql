-- Death in hospital: the episode itself ended in death.
-- Source: Andrianopoulos 2012.
-- Empty unless an indicator uses: outcome.in_hospital_death.
select indicator, 'Death in hospital' as description, 'deaths' as event_name, case_key, died as observed
from outcome_definitions
left join candidates using (indicator)
where outcome.kind = 'in_hospital_death'
