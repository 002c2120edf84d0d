-- Rows that repeat an episode_id. Every copy but the first is rejected. Where copies differ, choosing one would let the
-- order of the rows decide an outcome, so the first has a row here too for each column in which they do. It goes whole
-- if they differ in the hospital, the patient or the dates.
with id_hashes as (
    select hash(episode_id) as id_hash
    from episode_rows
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
        row_number() over (partition by episode_id order by file_id, rowid) = 1 as is_first,
        hospital,
        discharged,
        died,
        unnest(list_any_value(details))  -- noqa: AL03
    from episode_rows
    where
        exists (select 1 from repeated_hashes)
        and hash(episode_id) in (select id_hash from repeated_hashes)
),

copied_values as (
    select
        episode_id,
        unnest(flatten([  -- noqa: AL03
            map_entries({
                'episode_id': (hospital, patient_id, admitted, discharged),
                'age': age,
                'principal_diagnosis': principal_diagnosis,
                'secondary_diagnoses': secondary_diagnoses,
                'procedures': procedures,
                'died': died,
                'emergency': emergency,
                'transfer_in': transfer_in,
                'transfer_out': transfer_out
            }::map (varchar, varchar)),
            map_entries(flags::map (varchar, varchar)),
            map_entries(numbers::map (varchar, varchar)),
            map_entries(categories::map (varchar, varchar)),
            map_entries(units::map (varchar, varchar))
        ]), recursive := true),  -- noqa: AL03
        episode_key
    from copies
),

copied_columns as (
    select episode_id, episode_key, key as column_name, list(value order by value) as readings
    from copied_values
    group by all
),

differences as (
    select episode_id, nullif(column_name, 'episode_id') as spoilt_column
    from copied_columns
    group by episode_id, column_name
    having count(distinct readings) > 1
)

select episode_key, episode_id in (select episode_id from differences) as copies_differ, null as spoilt_column
from copies
where not is_first

union all

select episode_key, true as copies_differ, spoilt_column
from copies
inner join differences using (episode_id)
where is_first
