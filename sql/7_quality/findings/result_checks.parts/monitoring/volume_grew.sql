-- One finding per indicator and unit that now treats far more patients than in its baseline: at least twice as many,
-- plus 20. Its control limits were set for the baseline's volume, so false alarms become more likely.
select
    base_indicator as indicator,
    unit,
    (cases_per_month * months)::bigint as affected,
    format(
        'It now treats {:,.0f} of these patients a year, and its chart was set up for {:,.0f}. False alarms are '
        || 'therefore more likely, and the probabilities that we quote allow for that.',
        12 * cases_per_month, 12 * designed_per_month
    ) as message,
    'Renew the baseline, or set h for its present volume.' as advice
-- A row is a chart, with its `months` so far, and its monthly cases now and in the baseline (`designed_per_month`).
from chart_sizes
semi join baselines on chart_sizes.baseline_id = baselines.baseline_id and is_current
-- Leave out the charts of diagnosis groups, and the unpublished ones that test whether an alert shows a change.
where not is_pattern and not is_group and cases_per_month * months >= 2 * designed_per_month * months + 20
