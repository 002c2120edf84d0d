-- Candidates with no known event, whose follow-up holds a stay that cannot be used and may be one (see doubtful_stays).
-- Source: this project.
-- Empty unless an indicator uses: patient_id.
select distinct
    indicator,
    'a later episode that may hold the outcome is rejected or undated' as rule,
    true as is_empty_value,
    case_key
from candidates
inner join doubtful_stays using (patient_id)
inner join outcome_definitions using (indicator)
inner join outcomes using (indicator, case_key)
where
    observed is not true
    and case outcome.kind when 'death_within' then may_be_death when 'readmission' then may_be_readmission end
    and (ended < discharged or began > follow_up_start + outcome.days) is not true
