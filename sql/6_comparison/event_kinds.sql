-- One row per charted indicator, with the kind of event, such as deaths, under which it is added up in the ranking of
-- units. That is normally its event_name. Outcomes defined by different columns, or by different lists of
-- complications, are separate kinds even if they have one name.
with described as (
    -- `outcome` describes the column or the list of diagnoses that defines the event.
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
