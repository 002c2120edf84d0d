-- One row per baseline, unit, quarter and band of similar risks, with its cases, events and mean risk. Each unit's
-- baseline effect (how far its results then differed from the risk model) is fitted to these counts. A baseline whose
-- stored effects are reused is left out, because it needs no fit.
select
    baseline_id,
    unit,
    date_trunc('quarter', discharged)::date as quarter,
    any_value(date_diff('month', design_from, design_to) + 1) as months,
    count(*) as cases,
    sum(observed)::bigint as events,
    sum(exact_expected)::double / count(*) as risk
from baseline_cases
inner join monitor_definitions using (indicator)
inner join design_periods using (baseline_id, indicator)
anti join kept_baseline_effects using (baseline_id)
-- `periods` lists the indicators as defined. A copy with one rule changed, for a sensitivity analysis, needs effects
-- only if its charts compare units with their own baseline.
where compare = 'own_past' or indicator in (select indicator from periods)
group by baseline_id, unit, quarter, risk_band
