-- One row per excluded candidate, with the first rule that it fails.
select case_key, indicator, min(rule_order) as rule_order
from failures
inner join cohort_rules using (indicator, rule)
where case_key is not null
group by all
