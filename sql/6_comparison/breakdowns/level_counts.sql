-- The counts from which a unit's results are broken down by kind of patient. One row per indicator, unit, breakdown
-- (`dimension`), `level` of it (such as weekend admissions) and band of similar risks, with its cases and its observed
-- and expected events in the comparison period.
-- Empty unless an indicator uses: monitor.breakdowns.
with pooled as (
    select
        unit_id,
        dimension,
        level,
        -- A `risk_band` is 0.05 wide in log odds. Merging five at a time keeps the table small.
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
