-- One finding per comorbidity that lists N18.5 and N18.9 but not N18.0 or N18.8, when the extract uses those codes from
-- older editions of ICD-10.
with kidney_lists as (
    select list_id, code_lists.indicator, name, definition
    from code_lists
    inner join indicator_definitions using (indicator)
    inner join code_ranges using (list_id)
    where used_by = 'risk.comorbidities' and first_code in ('N18.5', 'N18.9')
    group by all
    having count(*) = 2
),

missed as (
    select list_id, count(*) as affected
    from secondary_codes
    cross join kidney_lists
    anti join code_matches using (list_id, code)
    where code in ('N180', 'N188')
    group by list_id
)

select
    indicator,
    name as subject,
    affected,
    format(
        'The expected numbers do not allow for chronic kidney disease that has the older codes N18.0 or N18.8, as '
        || '{:,} of the recorded diagnoses do.',
        affected
    ) as message,
    format(
        'Under [indicators.{}], write: risk.comorbidities.{} = {}, "N18.0", "N18.8"]', indicator, name,
        replace(rtrim(json_extract(definition, '/risk/comorbidities/' || name)::varchar, ']'), ',', ', ')
    ) as advice
from missed
inner join kidney_lists using (list_id)
