-- Every warning, those about all units first.
with findings as (
    select * from input_findings
    union all by name
    select * from model_findings
    union all by name
    select * from scoring_findings
    union all by name
    select * from volume_findings
    union all by name
    select * from profile_findings
)

select row_number() over (order by unit nulls first, kind, indicator nulls first, message) as finding_id, *
from findings
order by finding_id
