-- One finding if half or more of the death records match no patient in the extract, which suggests that the two inputs
-- write identifiers differently.
-- Empty unless an indicator uses: outcome.death_within.
with matched_deaths as (
    select count(*) as deaths, count_if(patient_id in (select patient_id from episodes)) as matched
    from death_rows
    where fault is null
)

select
    (deaths - matched)::bigint as affected,
    format(
        'Only {:,} of the {:,} death records match a patient in the hospital records. If the two write patients'' '
        || 'identifiers differently, deaths after discharge are being missed.',
        coalesce(matched, 0)::bigint, deaths
    ) as message,
    'Check that both inputs write patient_id alike.' as advice
from matched_deaths
where coalesce(matched, 0) <= deaths / 2
