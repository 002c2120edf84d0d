-- The baseline of each chart by group as one row of counts, at its risk as the whole unit's past moves it.
select
    baseline_id,
    chart_id,
    greatest(group_sizes.cases * equivalent_cases, observed) as cases,
    observed as events,
    1 / (1 + (1 - risk) / risk * exp(-past_log_odds)) as risk
from group_sizes
inner join charts using (chart_id)
inner join unit_pasts using (baseline_id, unit)
where group_sizes.cases is not null and has_past
