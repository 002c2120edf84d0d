-- Principal diagnoses are empty or not codes.
with uncoded as (
    select hospital, count(*) as episodes, min(principal_diagnosis) as example
    from uncoded_episodes
    where not is_icd9
    group by hospital
)

select
    hospital as unit,
    episodes as affected,
    format(
        '{:,} episodes have a principal diagnosis that is empty or not a code{}, so no diagnosis''s cohort takes them.',
        episodes, coalesce(', such as "' || left(example, 40) || '"', '')
    ) as message,
    'reader' as audience
from uncoded
