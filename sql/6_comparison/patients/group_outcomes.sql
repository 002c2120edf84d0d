-- One row per indicator, unit and diagnosis group, with its cases and its observed and expected events in the months
-- over which units are compared. It shows which diagnoses drive the unit's figure. The risks are recalibrated to those
-- months as the unit's are, so the groups add up to the unit's totals.
-- Empty unless an indicator uses: risk.by_diagnosis.
with risks as (
    select indicator, unit, diagnosis_group, expected as risk, count(*) as cases, sum(observed) as events
    from compared_cases
    where diagnosis_group is not null
    group by all
),

recalibrated as (
    select
        indicator,
        unit,
        diagnosis_group,
        from_date,
        to_date,
        expected as unit_expected,
        sum(risks.cases)::bigint as cases,
        sum(events)::bigint as observed,
        -- Recalibration adds `added_log_odds` to every case's log odds, so that all comparable units' expected events
        -- equal their observed events.
        sum((risks.cases * risk / (risk + (1 - risk) * exp(-added_log_odds)))::decimal(38, 18)) as expected
    from risks
    inner join compared_units using (indicator, unit)
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
    where is_own
    group by indicator, unit, diagnosis_group, from_date, to_date, unit_expected
)

select
    indicator,
    unit,
    diagnosis_group,
    cases,
    observed,
    coalesce(unit_expected * (expected / nullif(sum(expected) over (partition by indicator, unit), 0)), 0) as expected,
    from_date,
    to_date
from recalibrated
order by indicator, unit, diagnosis_group
