-- The published period effects: changes that all units share, such as an epidemic. There is one row per indicator,
-- monitored month and diagnosis, and a row `all` for the whole month. Only units with a usable baseline effect count,
-- and `expected` is what those effects predict. A month `stands_out` if both the period effects and the observed events
-- differ from that by a tenth or more, and by three standard deviations, allowing for variation between quarters.
-- Empty unless an indicator uses: baseline.
with cells as (
    select * from period_effects
    where has_usable_baseline
),

unit_totals as (
    select
        indicator,
        month,
        unit,
        baseline_id,
        any_value(month_effect) as month_effect,
        sum(cases) as cases,
        sum(events) as events,
        sum(expected order by diagnosis) as expected,
        sum(adjusted_expected order by diagnosis) as adjusted_expected,
        sum(variance order by diagnosis) as variance
    from cells
    group by all
),

months as (
    select
        indicator,
        month,
        'all' as diagnosis_group,
        exp(any_value(month_effect)) as odds_ratio,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        sum(expected order by unit) as expected,
        sum(adjusted_expected - expected order by unit) as shared_excess,
        sqrt(sum(unit_totals.variance + unit_totals.variance ^ 2 * predictive_variance order by unit))
            as standard_deviation
    from unit_totals
    inner join unit_baseline_effects using (baseline_id, indicator, unit)
    group by all
),

months_and_diagnoses as (
    select
        * exclude (shared_excess, standard_deviation),
        least(abs(shared_excess), sign(shared_excess) * (observed - expected))
        >= greatest(expected / 10, 3 * standard_deviation) as stands_out
    from months

    union all by name

    select
        indicator,
        month,
        if(diagnosis = 'all', 'all (a group)', diagnosis) as diagnosis_group,
        exp(any_value(diagnosis_effect)) as odds_ratio,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        sum(expected order by unit) as expected
    from cells
    where diagnosis <> ''
    group by all
)

select months_and_diagnoses.*, coalesce(month >= provisional_from, false) as provisional
from months_and_diagnoses
inner join indicator_dates using (indicator)
order by indicator asc, month asc, diagnosis_group <> 'all' asc, diagnosis_group asc
