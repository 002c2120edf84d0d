-- One row per candidate that is not a case.
select indicator, episode_id, unit, rule, hospital
from excluded_candidates
inner join candidates using (case_key, indicator)
inner join cohort_rules using (indicator, rule_order)
order by case_key
