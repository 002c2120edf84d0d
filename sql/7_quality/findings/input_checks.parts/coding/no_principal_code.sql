-- One finding per hospital that has episodes whose principal diagnosis is empty or not a code. No indicator can select
-- those episodes by diagnosis.
select
    hospital as unit,
    count(*) as affected,
    format(
        'In {:,} of its stays, the principal diagnosis is missing or is not a code{}. Such stays are left out wherever '
        || 'patients are chosen by diagnosis.',
        affected, coalesce(', such as "' || left(min(principal_diagnosis), 40) || '"', '')
    ) as message
from uncoded_episodes
where not is_icd9 -- icd9_codes.sql reports those.
group by hospital
