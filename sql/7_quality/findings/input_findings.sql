-- The findings about the extract. A file of input_checks gives its own words. One of doubtful_links or
-- contradicted_deaths gives a row for each episode, with its `fault`, and those are counted by hospital.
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
    format('{:,} {}episodes, such as {}, {}.', affected, if(hospital is null, '', 'of its '), min(episode_id), fault)
        as message,
    true as for_reader,
    advice
from faults
group by file, hospital, fault, advice
