-- Candidates of a day that holds the patients who are still in hospital: see census_days.
-- Source: this project.
select indicator, 'may still be in hospital on the last day' as rule, case_key
from candidates
inner join census_days on discharged = census_day and candidates.hospital is not distinct from census_days.hospital
