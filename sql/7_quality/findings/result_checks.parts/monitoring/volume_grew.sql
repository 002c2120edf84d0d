-- A unit has had at least twice the cases that its limits were designed for, and 20 more.
select
    base_indicator as indicator,
    unit,
    (cases_per_month * months)::bigint as affected,
    format(
        'It has had {:.0f} cases a year, where its limits were designed for {:.0f}, so it has more false alarms. The '
        || 'stated probabilities allow for that.',
        12 * cases_per_month, 12 * designed_per_month
    ) as message,
    'Renew the baseline, or set h for its present volume.' as advice
from chart_sizes
semi join baselines on chart_sizes.baseline_id = baselines.baseline_id and is_current
where not is_pattern and not is_group and cases_per_month * months >= 2 * designed_per_month * months + 20
