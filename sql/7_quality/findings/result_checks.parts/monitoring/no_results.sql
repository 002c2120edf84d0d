-- A cohort is empty, or a baseline has no events. The message says why, and the other indicators still build.
select indicator, problem as message
from defined_indicators
where problem is not null
