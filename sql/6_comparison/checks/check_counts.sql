-- The counts for the sensitivity checks, which refit the risk model in the comparison period to see whether a unit's
-- excess remains. One row per check, indicator, comparison (`peer_group`), comparable unit and cell. A cell is a set of
-- cases to which the refitted model gives one risk. `modelled` is the events that the original risk model expects.
with pooled as materialized (
    select
        indicator,
        unit,
        coalesce(diagnosis_group, '') as diagnosis_group,
        decade,
        sex,
        transfer_out is true as transfer_out,
        -- A `risk_band` is 0.05 wide in log odds. Merging them by fours keeps the table small.
        (risk_band // 4)::integer as risk_band,
        count(*) as cases,
        sum(observed) as events,
        sum(exact_expected) as modelled
    from compared_cases
    semi join applicable_checks using (indicator)
    inner join case_traits using (case_key)
    group by all
),

-- `current_rates` refits each diagnosis group's rate, starting from the original risks. `without_transfers` does the
-- same without patients who were transferred out. `basic_model` uses only diagnosis group, age and sex.
checks as (
    select * from applicable_checks
    where
        check_name in ('current_rates', 'basic_model')
        or (check_name = 'without_transfers' and indicator in (
            select indicator from pooled
            where transfer_out
        ))
)

select
    check_name,
    indicator,
    coalesce(peer_group, '') as peer_group,
    unit,
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    is_own,
    diagnosis_group,
    -- A column that a check's model does not use is set to a constant, so that it does not divide the cells.
    if(check_name = 'basic_model', decade, -1) as decade,
    if(check_name = 'basic_model', sex, '') as sex,
    if(check_name = 'basic_model', 0, risk_band) as risk_band,
    sum(pooled.cases)::bigint as cases,
    sum(events)::bigint as events,
    sum(pooled.modelled) as modelled
from pooled
inner join checks using (indicator)
inner join compared_units using (indicator, unit)
-- `is_recalibrated` is false among fewer than five comparable units, which are too few for a refit.
where comparable and is_recalibrated and not (check_name = 'without_transfers' and transfer_out)
group by all
