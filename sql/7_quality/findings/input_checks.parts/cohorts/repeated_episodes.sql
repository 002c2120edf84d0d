-- One row per indicator and hospital with five or more records that are copies, or interim bills, of a stay that
-- another record holds. Each stay counts once, so the hospital has fewer cases than it sent.
select
    indicator,
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} of its records, such as {}, have the same patient and day of admission as another record. Each stay is '
        || 'counted once, from its last record.',
        count(*), min(episode_id)
    ) as message,
    'Ask whether it sends copies or interim bills. The table exclusions lists them.' as advice
from episode_rules
inner join repeated_admissions using (indicator, case_key)
-- episode_rules has a row per record and cohort rule that excludes it, and `file` names the rule's SQL file.
where ends_with(file, '_repeated_stay')
group by indicator, hospital
having count(*) >= 5
