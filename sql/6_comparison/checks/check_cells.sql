-- The counts to which the sensitivity checks fit other risk models, to see whether a unit's result depends on the
-- model. One row per model to fit (`fit_id`) and cell, with its cases and events over all units. A cell is a set of
-- cases to which that model gives one risk. `modelled` is the events that the original risk model expects.
with in_baselines as (
    select
        -- Alerts are checked against a basic model (diagnosis group, age and sex alone) that is fitted on the baseline.
        'basic_model' as check_name,
        indicator,
        baseline_id,
        coalesce(diagnosis_group, '') as diagnosis_group,
        decade,
        sex,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected) as modelled
    from baseline_cases
    semi join applicable_checks on baseline_cases.indicator = applicable_checks.indicator and check_name = 'basic_model'
    inner join case_traits using (case_key)
    group by all
),

-- The checks of the comparison period. Dropping the two columns that describe a unit adds up the counts over units.
compared as (
    select
        * exclude (unit, is_own, cases, events, modelled),
        sum(cases)::bigint as cases,
        sum(events)::bigint as events,
        sum(modelled) as modelled
    from check_counts
    group by all
),

cells as (
    select * from compared
    union all by name
    select * from in_baselines
)

select
    (row_number() over (
        order by indicator, check_name, peer_group, baseline_id, diagnosis_group, decade, sex, risk_band
    ))::integer as cell_id,
    (dense_rank() over (order by indicator, check_name, peer_group, baseline_id))::integer as fit_id,
    *,
    modelled::double / cases as risk
from cells
