-- Cases and events of the baseline, by unit, quarter and risk, pooled as in compared_counts. They are needed where no
-- effects are stored with the model, for a reported indicator or for one that compares units with their own past.
select
    indicator,
    unit,
    4 * year(discharged) + quarter(discharged) as quarter,
    any_value(date_diff('month', design_from, design_to) + 1) as months,
    count(*) as cases,
    sum(observed)::bigint as events,
    sum(exact_expected)::double / count(*) as risk
from scored_cases
inner join monitor_definitions using (indicator)
inner join design_periods using (indicator)
anti join kept_baseline_effects using (indicator)
where in_baseline and monitored and (compare = 'own_past' or indicator in (select indicator from periods))
group by indicator, unit, quarter, risk_band
