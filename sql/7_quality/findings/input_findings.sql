-- Gathers the findings (warnings about the data) on the extract, for the published table data_quality. There is one row
-- per finding. `file` is the name of the check that gave a row, and becomes the finding's `kind`.
with faults as (
    -- These checks give a row per stay, so they are counted below by hospital and fault. A fault that `is_everywhere`
    -- is counted once for all hospitals.
    select file, if(is_everywhere, null, hospital) as hospital, episode_key, episode_id, fault, advice
    from doubtful_links
    inner join linked_candidates using (indicator, case_key)

    union all

    select file, hospital, episode_key, episode_id, fault, advice from contradicted_deaths
)

-- These checks write whole findings: either a `message` for readers of the reports, or a `note` for the analyst.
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
