-- Principal diagnoses are empty or not codes.
select
    hospital as unit,
    count(*) as affected,
    format(
        '{:,} episodes have a principal diagnosis that is empty or not a code{}, so no diagnosis''s cohort takes them.',
        affected, coalesce(', such as "' || left(min(principal_diagnosis), 40) || '"', '')
    ) as message
from uncoded_episodes
where not is_icd9
group by hospital
