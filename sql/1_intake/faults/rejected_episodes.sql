-- What can be read of each row that is rejected for every indicator, if one might have used it. A repeated row whose
-- first copy is kept is no loss.
with lost as (
    select episode_key from episode_faults
    where is_rejected_for_all
    except
    select episode_key from repeated_rows
    where not copies_differ
)

select episode_key, episode_id, hospital, discharged, died, unnest(list_any_value(details))  -- noqa: AL03
from episode_rows
inner join lost on episode_rows.rowid = episode_key
where details is not null and (hospital in (select hospital from doubtful_hospitals)) is not true
