-- Cases and events of each baseline, by unit, quarter and risk, pooled as in compared_counts. They are needed for a
-- reported indicator, and for a sensitivity check that compares units with their own past.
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
where compare = 'own_past' or indicator in (select indicator from periods)
group by baseline_id, unit, quarter, risk_band
