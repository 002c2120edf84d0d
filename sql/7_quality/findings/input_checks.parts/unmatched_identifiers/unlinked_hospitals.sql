-- The hospitals input lacks a hospital of the episodes.
with hospitals as (
    select distinct hospital from hospital_months
)

select
    count(*) as affected,
    format(
        'The hospitals input lacks {:,} of the hospitals in the episodes, so they have no name or type. '
        || 'Check that both write their identifiers alike.',
        count(*)
    ) as message
from hospitals
anti join hospital_rows using (hospital)
where hospital is not null and 'hospitals' in (select input from input_files)
having count(*) > 0
