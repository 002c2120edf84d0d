-- One row per secondary diagnosis of an episode, as the extract writes it.
-- Columns of codes are mostly blank towards their end, and those are dropped before they become rows. A cell
-- with titles, as in "I50.9 Heart failure, unspecified", is not divided at its commas here: see code_texts.
with secondary as (
    select
        episode_key,
        principal_diagnosis,
        replace(regexp_extract(secondary_diagnoses, '(?s)^.*[^; ]'), '|', ';') as codes,
        contains(codes, ',') and regexp_matches(codes, '[^,; ][ (:–-]+\pL{3}| - ') as has_titles
    from episodes
    where regexp_matches(secondary_diagnoses, '[^; ]')
)

select
    episode_key,
    principal_diagnosis,
    unnest(string_split(if(has_titles, codes, replace(codes, ',', ';')), ';')) as written,
    null::boolean as present_on_admission
from secondary

union all

select episode_key, principal_diagnosis, code as written, present_on_admission
from diagnosis_rows
inner join episodes using (episode_id)
where fault is null
