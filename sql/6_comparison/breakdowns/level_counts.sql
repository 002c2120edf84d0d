-- Cases and events by unit, level and risk. Risks within 0.25 in log odds are pooled at their mean.
-- Needs: monitor.breakdowns.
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
