-- Cases and events of the effect period, by unit and risk. Risks within 0.05 in log odds are pooled at their mean.
-- An episode can be a case of several indicators with one kind of event. Towards priorities it is a `counted` case only
-- of the narrowest: that with the fewest cases.
with recent as not materialized (
    select * from scored_cases
    inner join effect_periods using (indicator)
    where discharged between from_date and to_date
),

sharing as (
    select * from event_kinds
    semi join effect_periods using (indicator)
    qualify count(*) over (partition by event_kind, unit_type) > 1
),

counted_elsewhere as (
    select case_key
    from recent
    inner join sharing using (indicator)
    qualify row_number() over (partition by episode_id, event_kind, unit_type order by cases, indicator) > 1
)

select
    indicator,
    unit,
    count(*) as cases,
    count(*) - count(counted_elsewhere.case_key) as counted,
    sum(observed)::bigint as events,
    sum(exact_expected)::double / count(*) as risk
from recent
left join counted_elsewhere using (case_key)
group by indicator, unit, round(20 * ln(greatest(expected, 1e-12) / greatest(1 - expected, 1e-12)))
