-- One row per episode that has the indicator's principal diagnosis and is not a case.
select indicator, episode_id, unit, rule
from verdicts
inner join candidates using (case_key, indicator)
inner join cohort_rules using (indicator, rule_order)
where indicator in (select base_indicator from definitions)
order by case_key
