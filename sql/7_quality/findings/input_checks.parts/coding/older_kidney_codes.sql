-- One finding per comorbidity that misses kidney disease coded as N18.0 or N18.8, which come from older editions of
-- ICD-10. It is given if the comorbidity lists N18.5 and N18.9, and the extract has older codes that it does not list.
with kidney_lists as (
    select list_id, code_lists.indicator, name, definition
    from code_lists
    inner join indicator_definitions using (indicator)
    inner join code_ranges using (list_id)
    where used_by = 'risk.comorbidities' and first_code in ('N18.5', 'N18.9')
    group by all
    having count(*) = 2
),

-- The secondary diagnoses that have an older code which the list does not match.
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
        -- Repeat the present list without its closing bracket, so that the two codes can be added.
        replace(rtrim(json_extract(definition, '/risk/comorbidities/' || name)::varchar, ']'), ',', ', ')
    ) as advice
from missed
inner join kidney_lists using (list_id)
