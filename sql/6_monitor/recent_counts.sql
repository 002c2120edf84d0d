-- Cases and events of the effect period, by unit and risk. Risks within 0.05 in log odds are pooled at their mean.
-- An episode can be a case of several indicators with one kind of event. Towards priorities it is a `counted` case only
-- of the narrowest: that with the fewest cases.
with recent as (
    select
        indicator,
        unit,
        observed,
        expected,
        exact_expected,
        row_number() over (partition by episode_id, event_kind, unit_type order by cases, indicator) = 1 as is_counted
    from scored_cases
    inner join effect_periods using (indicator)
    inner join event_kinds using (indicator)
    where discharged between from_date and to_date
)

select
    indicator,
    unit,
    count(*) as cases,
    count_if(is_counted)::bigint as counted,
    sum(observed)::bigint as events,
    sum(exact_expected)::double / count(*) as risk
from recent
group by indicator, unit, round(20 * ln(greatest(expected, 1e-12) / greatest(1 - expected, 1e-12)))
