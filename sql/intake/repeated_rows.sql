-- Ledger rows that repeat an episode_id. Of identical copies the first is kept. Copies that differ all go, since
-- choosing one would let the order of the rows decide an outcome.
with id_hashes as (
    select hash(episode_id) as id_hash
    from episode_ledger
    where episode_id is not null
),

repeated_hashes as (
    -- Sorting numbers takes less time and memory than grouping them, or their text.
    select id_hash
    from id_hashes
    qualify id_hash = lag(id_hash) over (order by id_hash)
),

copies as (
    select
        rowid as episode_key,
        episode_id,
        file_id,
        md5({ 'hospital': hospital, 'discharged': discharged, 'details': details }::varchar) as content
    from episode_ledger
    where
        exists (select 1 from repeated_hashes)
        and hash(episode_id) in (select id_hash from repeated_hashes)
)

select
    episode_key,
    min(content) over same_id <> max(content) over same_id as differs
from copies
window same_id as (partition by episode_id)
qualify differs or row_number() over (partition by episode_id order by file_id, episode_key) > 1
