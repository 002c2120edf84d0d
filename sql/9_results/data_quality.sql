-- The published list of findings about the data or the models, one to a row, with those about all units first. `kind`
-- names the check that made the finding, which is a file under 7_quality/findings. Where a unit can have several
-- findings of one kind, `subject` (a column, a code or a month) tells them apart. `advice` is for the analyst.
with findings as (
    select * from input_findings
    union all by name
    select * from model_findings
    union all by name
    -- result_checks joins the rows of a folder of checks, and its column `file` names the check that gave each row. A
    -- check writes either a `message` for anyone who acts on the results, or a technical `note` for the analyst alone.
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
