-- One row per indicator: what its file in outcomes/ says of the outcome as a whole.
with first_rows as (
    select min(rowid) as first_row from outcomes
    group by indicator
)

select indicator, file as outcome_kind, description, event_name, survivors_only, followed_in, last_follow_up_start
from outcomes
where rowid in (select first_row from first_rows)
