-- One row per indicator: what its file in outcomes/ says of the outcome as a whole.
select distinct
    indicator,
    outcome.kind as outcome_kind,
    description,
    event_name,
    survivors_only,
    followed_in,
    last_follow_up_start
from outcomes
inner join outcome_definitions using (indicator)
