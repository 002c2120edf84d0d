-- One row per finding about the data or the models, those about all units first. Each `kind` is the name of a file
-- under 7_quality/findings. The file gives a `message` in everyday words, for anyone who acts on the results, or a
-- `note` for the analyst alone. What the analyst can do goes in `advice`. Where a unit can have several findings of one
-- kind, `subject` (a column, a code or a month) tells them apart. A file leaves out the columns that it does not need.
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
-- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
anti join variations using (indicator)
order by finding_id
