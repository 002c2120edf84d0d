-- Every finding, those about all units first. Each kind is a file under 7_quality/findings, and takes its name. A file
-- leaves out the columns that it has no use for. A `message` must be known before acting on the results, so it is in a
-- clinician's words, and what the analyst can do stands apart as `advice`. A `note` is for the analyst alone.
-- Where a unit can have several of one kind, `subject` tells them apart: a column, a code or a month.
with findings as (
    select * from input_findings
    union all by name
    select * from model_findings
    union all by name
    select * replace (coalesce(message, note) as message), file as kind, note is null as for_reader from result_checks
)

select
    row_number() over (order by unit nulls first, kind, indicator nulls first, message) as finding_id,
    kind,
    indicator,
    unit,
    affected,
    message,
    if(for_reader, 'reader', 'analyst') as audience,
    advice,
    concat_ws('/', kind, coalesce(indicator, ''), coalesce(unit, ''), nullif(subject, '')) as finding_key,
    coalesce(subject, '') as subject
from findings
anti join variations using (indicator)
order by finding_id
