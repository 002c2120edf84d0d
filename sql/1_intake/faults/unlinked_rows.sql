-- One row: how many rows of the diagnoses input name an episode that the extract lacks. Those that would name one but
-- for leading zeros, capital letters or punctuation are `miswritten`.
-- Kept as: a table, so that the extract's rows can be dropped.
with unlinked as (
    select episode_id, count(*) as diagnoses
    from diagnosis_rows
    anti join episode_rows using (episode_id)
    where fault is null
    group by episode_id
),

identifiers as (
    select episode_id, diagnoses from unlinked
    union all
    select episode_id, 0 as diagnoses from episode_rows
    anti join diagnosis_rows using (episode_id)
    where exists (select 1 from unlinked)
),

alike as (
    select
        sum(diagnoses) as diagnoses,
        min(episode_id) filter (where identifiers.diagnoses > 0) as written,
        min(episode_id) filter (where identifiers.diagnoses = 0) as meant
    from identifiers
    group by ltrim(regexp_replace(upper(episode_id), '[.,]0+$|[^\pL\pN]', '', 'g'), '0')
    having written is not null
)

select
    coalesce(sum(diagnoses), 0)::bigint as diagnoses,
    coalesce(sum(alike.diagnoses) filter (where meant is not null), 0)::bigint as miswritten,
    arg_min(written, meant) as written,
    min(meant) as meant
from alike
