-- One row per unit, level of a breakdown (such as weekend admissions) and band of risk, with its cases and its observed
-- and expected events in the comparison period. Bands are 0.25 wide in log odds, which keeps the table small for
-- recalibration.
-- Empty unless an indicator uses: monitor.breakdowns.
with pooled as (
    select
        unit_id,
        dimension,
        level,
        floor(risk_band / 5) as wide_band,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected) as expected
    from case_levels
    group by all
)

select *
from pooled
inner join numbered_units using (unit_id)
