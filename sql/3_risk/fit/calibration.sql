-- Observed and expected events by group of risk, under the models that score cases.
select indicator, period, risk_group, cases, observed, expected
from risk_groups
where not refitted
order by indicator, period, risk_group
