-- 5 or more of a hospital's cases have the patient and dates of another.
select
    indicator,
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} of its cases, such as {}, have the patient and dates of another. Each copy counts.',
        count(*), min(episode_id)
    ) as message,
    'If they were sent twice, drop the copies.' as advice
from repeated_cases
group by indicator, hospital
having count(*) >= 5
