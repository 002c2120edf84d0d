-- Explains why a unit's observed and expected events in the funnel plot differ from those of the run before. There is
-- one row per run, indicator, unit and `cause`, with its part of the move. The parts add up to the whole move.
-- - `months_entered` and `months_left`: the period over which units are compared has moved.
-- - `records`: cases were added or corrected. This is called `definition` if the rules for cases or a merger changed.
-- - `model`: the risk model changed.
-- - `comparison`: the other units' results changed, and expected events are recalibrated to those.
with redefined as (
    select indicator from changed_settings
    where key in ('cohort', 'outcome', 'monitor.unit', 'the mapping SQL')
),

-- Indicators whose risk model has new settings, or was fitted again with a different result.
remodelled as (
    select indicator from changed_settings
    where key in ('risk', 'model files', 'baseline.renew')

    union

    select indicator
    from fits
    inner join stored_fits using (indicator, model_id)
    where not reused and fits.terms is distinct from stored_fits.terms
),

merged as (
    select unnest([unit, value]) as hospital from changed_settings
    where key = 'merged_into'
),

periods as (
    select indicator, from_date, to_date, true as is_latest from compared_periods

    union

    select indicator, from_date, to_date, false as is_latest from stored_unit_history
    qualify run_id = max(run_id) over (partition by indicator)
),

-- A month that is in both runs' periods has no `period_cause`.
period_months as (
    select
        indicator,
        month::date as month,
        case when bool_and(is_latest) then 'months_entered' when not bool_or(is_latest) then 'months_left' end
            as period_cause
    from periods
    cross join unnest(generate_series(date_trunc('month', from_date), to_date, interval 1 month)) as listed (month)
    group by all
),

months as (
    select
        indicator,
        unit,
        period_cause,
        if(
            indicator in (select indicator from redefined)
            or exists (
                select 1 from merged
                where starts_with(unit || '/', hospital || '/')
            ),
            'definition', 'records'
        ) as cases_cause,
        coalesce(latest.observed, 0) - coalesce(earlier.observed, 0) as observed_move,
        coalesce(latest.expected, 0) - coalesce(earlier.expected, 0) as expected_move,
        coalesce(
            -- `modelled` is the expected events before recalibration. Its move is scaled by the earlier recalibration.
            (latest.modelled - earlier.modelled) * coalesce(earlier.expected / nullif(earlier.modelled, 0), 1),
            expected_move
        ) as risks_move,
        -- Under a new model, cases that came or went are taken at the month's earlier mean risk. The two months are
        -- equal only if both runs have the month.
        if(
            indicator in (select indicator from remodelled) and latest.month = earlier.month,
            earlier.expected * (latest.cases - earlier.cases) / earlier.cases,
            risks_move
        ) as cases_move
    from compared_months as latest
    full join stored_compared_months as earlier using (indicator, unit, month)
    left join period_months using (indicator, month)
    where indicator in (select indicator from stored_compared_months)
),

parts as (
    select indicator, unit, period_cause as cause, observed_move as observed, expected_move as expected from months
    where period_cause is not null

    union all

    select
        indicator,
        unit,
        -- Split the move in expected events into the parts due to the cases, to their risks, and to the recalibration.
        unnest([cases_cause, 'model', 'comparison']) as cause,
        unnest([observed_move, 0, 0]) as observed,
        unnest([cases_move, risks_move - cases_move, expected_move - risks_move]) as expected
    from months
    where period_cause is null
),

summed as (
    select indicator, unit, cause, sum(observed)::bigint as observed, sum(expected::decimal(38, 12))::double as expected
    from parts
    group by all
)

select * from stored_unit_moves

union all by name

select run_id, summed.*
from summed
cross join this_run
where observed <> 0 or abs(expected) > 1e-9

order by run_id, indicator, unit, cause
