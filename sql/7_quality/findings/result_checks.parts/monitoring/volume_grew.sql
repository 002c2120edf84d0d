-- A unit has had at least twice the cases that its false-alarm figures assume, and 20 more.
with periods as (
    select indicator, (least(monitor_to, covered_to) - monitor_from + 1) / 365.25 as years
    from indicator_dates
    cross join extract_span
),

compared as (
    select indicator, unit_months.unit, sum(cases)::bigint as cases, years, 12 * cases_per_month as assumed
    from unit_months
    inner join periods using (indicator)
    inner join chart_sizes on indicator = base_indicator and unit_months.unit = chart_sizes.unit
    where not is_pattern and not is_group and is_monitored and years > 0
    group by all
)

select
    indicator,
    unit,
    cases as affected,
    format(
        'It has had {:.0f} cases a year, where its limits assume {:.0f}, so it has more false alarms than stated.',
        cases / years, assumed
    ) as message,
    'Move the baseline, or set h for its present volume.' as advice
from compared
where cases >= 2 * assumed * years + 20
