-- Every finding, those about all units first.
with findings as (
    select * from input_findings
    union all by name
    select * from model_findings
    union all by name
    select * from scoring_findings
    union all by name
    select * from group_findings
    union all by name
    select * from volume_findings
    union all by name
    select * from profile_findings
)

select
    row_number() over (order by unit nulls first, kind, indicator nulls first, message) as finding_id,
    findings.*,
    coalesce(audience, 'analyst') as audience,
    advice
from findings
anti join variations using (indicator)
left join finding_kinds using (kind)
order by finding_id
