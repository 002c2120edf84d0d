-- One row per indicator, unit and month of the comparison period. `modelled` is the events that the risk model expects,
-- and `expected` is the month's share of the unit's recalibrated expected events in the funnel. The state stores these
-- rows, so that the next run can explain why a unit's figure moved.
with months as (
    select
        indicator,
        unit,
        date_trunc('month', discharged)::date as month,
        count(*) as cases,
        sum(observed)::bigint as observed,
        sum(exact_expected) as modelled
    from compared_cases
    group by all
)

select
    months.* replace (months.modelled::double as modelled),
    -- Share out the unit's total in proportion to `modelled`, or equally if that is zero in every month.
    funnel_bands.expected * coalesce(
        months.modelled::double / nullif(sum(months.modelled) over of_unit, 0)::double, 1 / count(*) over of_unit
    ) as expected
from months
inner join funnel_bands using (indicator, unit)
window of_unit as (partition by indicator, unit)
