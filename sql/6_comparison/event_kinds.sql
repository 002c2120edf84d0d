-- One row per charted indicator, with the kind of event under which priorities add it up. That is its event_name, but
-- two columns of the user's own, or two lists of complications, may not be one kind.
with described as (
    select *, if(outcome_kind in ('column', 'diagnosis'), outcome, '') as own_kind from indicators
    where monitored
)

select
    indicator,
    unit_type,
    cases,
    if(count(distinct own_kind) over (partition by event_name) > 1, format('{} ({})', event_name, own_kind), event_name)
        as event_kind
from described
