-- One row per case in the review window of each of this run's alerts.
with windows as (
    select group_id, unnest(range(from_case + shift, to_case + shift + 1))::integer as place
    from signal_groups
    inner join segments using (indicator, unit)
    where to_case between last_case - cases + 1 and last_case
)

select group_id, episode_id, discharged, observed, exact_expected
from windows
inner join curves using (place)
