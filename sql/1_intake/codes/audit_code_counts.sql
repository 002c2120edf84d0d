-- An episode past the limit of 1,000 codes, which usually comes from a faulty join.
with suspects as (
    select episode_key from episodes
    where strlen(secondary_diagnoses) > 1000 or episode_id in (select episode_id from diagnosis_rows)
),

crowded as (
    select episode_key, count(*) + sign(count(principal_diagnosis)) as codes
    from written_codes
    semi join suspects using (episode_key)
    group by episode_key
    having codes > 1000
)

select
    format(
        'Episode {} has {:,} diagnosis codes, past the limit of 1,000. Check how its diagnoses were joined.',
        episode_id, codes
    ) as problem
from crowded
inner join episodes using (episode_key)
order by episode_id
limit 5
