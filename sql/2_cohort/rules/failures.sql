-- One row per rule and candidate that fails it. A rule that no candidate fails has one row, with no case_key.
select * from episode_rules
union all by name
select * from patient_rules
union all by name
select * from unit_rules
