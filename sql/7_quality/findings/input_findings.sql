-- One row per finding about the extract, on its way to data_quality. The files of input_checks write whole findings.
-- Those of doubtful_links and contradicted_deaths give a row per episode, which are counted here by hospital and fault.
with faults as (
    select file, if(is_everywhere, null, hospital) as hospital, episode_key, episode_id, fault, advice
    from doubtful_links
    inner join linked_candidates using (indicator, case_key)

    union all

    select file, hospital, episode_key, episode_id, fault, advice from contradicted_deaths
)

select * exclude (file, note) replace (coalesce(message, note) as message), file as kind, note is null as for_reader
from input_checks

union all by name

select
    file as kind,
    hospital as unit,
    count(distinct episode_key) as affected,
    format(
        '{:,} {} ({}record {}) {}.',
        affected, case when hospital is not null then 'of its stays' when affected = 1 then 'stay' else 'stays' end,
        if(affected = 1, '', 'such as '), min(episode_id), fault
    ) as message,
    true as for_reader,
    advice
from faults
group by file, hospital, fault, advice
