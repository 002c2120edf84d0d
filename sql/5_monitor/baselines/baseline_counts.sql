-- The counts to which each unit's baseline effect is fitted: how far its results in the baseline (the reference period)
-- differed from the risk model. One row per baseline, unit, quarter and band of similar risks, with its cases, events
-- and mean risk. `months` is the length of the whole baseline.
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
-- A baseline whose effects are reused from an earlier run needs no fit.
anti join kept_baseline_effects using (baseline_id)
-- Keep every indicator that the user defined (`periods` lists them). A copy made for a sensitivity analysis needs
-- effects only if its charts compare units with their own baseline (`own_past`).
where compare = 'own_past' or indicator in (select indicator from periods)
group by baseline_id, unit, quarter, risk_band
