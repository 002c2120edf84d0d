-- One finding per indicator that has no results, because its cohort is empty or its baseline has no events. The other
-- indicators still build.
select indicator, problem as message
from defined_indicators
where problem is not null
