-- One row per diagnosis of an episode, as the extract writes it. A rejected row has its principal one, which tells the
-- cohorts that it is missing from.
-- Columns of codes are mostly blank towards their end, and those are dropped before they become rows.
with secondary as (
    select episode_key, regexp_extract(secondary_diagnoses, '(?s)^.*[^; ]') as codes
    from episodes
    where regexp_matches(secondary_diagnoses, '[^; ]')
)

select episode_key, principal_diagnosis as written, true as is_principal, null::boolean as present_on_admission
from episodes
where principal_diagnosis is not null

union all

select episode_key, principal_diagnosis as written, true as is_principal, null as present_on_admission
from rejected_episodes
where principal_diagnosis is not null

union all

select
    episode_key,
    unnest(string_split(replace(replace(codes, ',', ';'), '|', ';'), ';')) as written,
    false as is_principal,
    null as present_on_admission
from secondary

union all

select episode_key, code as written, false as is_principal, present_on_admission
from diagnosis_rows
inner join episodes using (episode_id)
where fault is null
