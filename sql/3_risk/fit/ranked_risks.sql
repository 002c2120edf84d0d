-- Each curve's distinct risks in order, with the events and non-events at, below and above each.
-- A placement (DeLong) is the share of the other class that a case with this risk is ranked correctly against.
with counts as (
    select indicator, curve, risk, cases, events from risk_counts
    union all
    select indicator, curve, risk, cases, events from profile_risk_counts
    union all
    select indicator, curve, risk, cases, events from group_risk_counts
    union all
    select indicator, curve, risk, cases, events from test_risk_counts
),

tied as (
    select indicator, curve, round(risk, 12) as risk, sum(events) as events, sum(cases - events) as others
    from counts
    group by all
)

select
    indicator,
    curve,
    risk,
    events::bigint as events,
    others::bigint as others,
    (sum(events) over whole - sum(events) over so_far)::bigint as events_above,
    (sum(others) over so_far - others)::bigint as others_below,
    (sum(events) over whole)::bigint as all_events,
    (sum(others) over whole)::bigint as all_others,
    (others_below + others / 2) / all_others as event_placement,
    (events_above + events / 2) / all_events as other_placement
from tied
window
    whole as (partition by indicator, curve),
    so_far as (partition by indicator, curve order by risk rows unbounded preceding)
