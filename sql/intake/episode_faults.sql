-- One row per rejected row of the extract, with its first fault.
with horizon as (
    -- One mistyped year would close every follow-up window. De-identified data may lie wholly in the future, though.
    select case when avg((discharged > current_date + 1)::integer) < 0.5 then current_date + 1 end as last_possible
    from episode_ledger
),

suspects as (
    select rowid as episode_key, file_id, episode_id, discharged, details[1] as detail
    from episode_ledger
    where
        details[1].fault is not null
        or discharged > (select last_possible from horizon)
        or rowid in (select episode_key from repeated_rows)
),

explained as (
    select
        episode_key,
        file_id,
        episode_id,
        case coalesce(detail.fault[1], differs::varchar)
            when 'unreadable' then detail.fault[2:4]
            when 'no id' then ['episode_id', null, 'is empty']
            when 'no discharge' then ['discharged', null, 'is empty']
            when 'discharged' then ['discharged', discharged::varchar, 'is a placeholder, not a real date']
            when 'admitted' then ['admitted', detail.admitted::varchar, 'is a placeholder, not a real date']
            when 'backwards' then ['discharged', discharged::varchar, 'is before the admission']
            when 'age' then ['age', printf('%.15g', detail.age), 'is not an age in years, from 0 to 125']
            when 'true' then ['episode_id', episode_id, 'is repeated, on rows that differ']
            when 'false' then ['episode_id', episode_id, 'is repeated; the first copy is kept']
            else ['discharged', discharged::varchar, 'is in the future']
        end as fault
    from suspects
    left join repeated_rows using (episode_key)
)

select episode_key, file_id, episode_id, fault[1] as column_name, fault[2] as value, fault[3] as reason
from explained
