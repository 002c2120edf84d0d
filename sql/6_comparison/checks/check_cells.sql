-- One row per cell of each model that a sensitivity check refits (`fit_id`), with its cases and events over all units.
-- A cell is a set of cases to which the refitted model gives one risk. Cells with a `baseline_id` are for that
-- baseline's basic model (diagnosis group, age and sex alone), which is used to check alerts. The others are of the
-- comparison period.
with in_baselines as (
    select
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

compared as (
    select
        -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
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
