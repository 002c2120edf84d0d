-- What all units with a past share, by monitored month and diagnosis. A month stands out if its shifts, and its events
-- too, are a tenth or more from what those pasts predict, by three times what chance and units' wandering would give.
-- Needs: baseline.
with cells as (
    select * from shifts
    where has_past
),

unit_totals as (
    select
        indicator,
        month,
        unit,
        baseline_id,
        any_value(month_shift) as month_shift,
        sum(cases) as cases,
        sum(events) as events,
        sum(expected order by diagnosis) as expected,
        sum(shifted order by diagnosis) as shifted,
        sum(variance order by diagnosis) as variance
    from cells
    group by all
),

months as (
    select
        indicator,
        month,
        'all' as diagnosis_group,
        exp(any_value(month_shift)) as odds_ratio,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        sum(expected order by unit) as expected,
        sum(shifted - expected order by unit) as shared_gap,
        sqrt(sum(unit_totals.variance + unit_totals.variance ^ 2 * past_variance order by unit)) as spread
    from unit_totals
    inner join unit_baseline_effects using (baseline_id, indicator, unit)
    group by all
),

found as (
    select
        * exclude (shared_gap, spread),
        least(abs(shared_gap), sign(shared_gap) * (observed - expected)) >= greatest(expected / 10, 3 * spread)
            as stands_out
    from months

    union all by name

    select
        indicator,
        month,
        if(diagnosis = 'all', 'all (a group)', diagnosis) as diagnosis_group,
        exp(any_value(diagnosis_shift)) as odds_ratio,
        sum(cases)::bigint as cases,
        sum(events)::bigint as observed,
        sum(expected order by unit) as expected
    from cells
    where diagnosis <> ''
    group by all
)

select found.*, coalesce(month >= provisional_from, false) as provisional
from found
inner join indicator_dates using (indicator)
order by indicator asc, month asc, diagnosis_group <> 'all' asc, diagnosis_group asc
