-- Publishes the period effects: changes since the baseline that all units share, such as an epidemic. One row per
-- indicator, monitored month and diagnosis, and a row `all` for the whole month. Only units with a usable baseline
-- count. `expected` is the events that they would have had if each had kept to its own baseline results.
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
        -- `adjusted_expected` includes the period effects, so this is the number of events that those add.
        sum(adjusted_expected - expected order by unit) as shared_excess,
        -- Chance variation, plus the uncertainty in each unit's log odds in a later quarter (`predictive_variance`).
        sqrt(sum(unit_totals.variance + unit_totals.variance ^ 2 * predictive_variance order by unit))
            as standard_deviation
    from unit_totals
    inner join unit_baseline_effects using (baseline_id, indicator, unit)
    group by all
),

months_and_diagnoses as (
    select
        * exclude (shared_excess, standard_deviation),
        -- A month stands out if the period effects and the observed events both differ from `expected`, in the same
        -- direction, by at least a tenth and at least three standard deviations.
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
