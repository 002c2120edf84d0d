-- Five or more of a hospital's records are copies, or interim bills, of a stay that another record holds.
select
    indicator,
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} of its records, such as {}, have the patient and the day of admission of another. Each stay counts once, '
        || 'by its last record.',
        count(*), min(episode_id)
    ) as message,
    'Ask whether it sends copies or interim bills. The table exclusions lists them.' as advice
from episode_rules
inner join repeated_admissions using (indicator, case_key)
where file = '015_repeated_stay'
group by indicator, hospital
having count(*) >= 5
