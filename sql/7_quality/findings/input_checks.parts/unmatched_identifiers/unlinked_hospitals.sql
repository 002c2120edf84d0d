-- One note if the episodes name hospitals that are not in the hospitals input.
select
    count(distinct hospital) as affected,
    format(
        'The hospitals input lacks {:,} of the hospitals in the episodes, so they have no name or type. '
        || 'Check that both write their identifiers alike.',
        affected
    ) as note
from hospital_months
anti join hospital_rows using (hospital)
where hospital is not null and 'hospitals' in (select input from input_files)
having count(*) > 0
