-- Cases and events of the compared months, by unit and risk. Risks within 0.05 in log odds are pooled at their mean.
-- An episode can be a case of several indicators in one ranking. It is a `counted` case only of the narrowest, which is
-- the one with the fewest cases.
with sharing as (
    select * from ranked_indicators
    qualify count(*) over (partition by event_kind, unit_type) > 1
),

counted_elsewhere as (
    select case_key, false as is_counted
    from compared_cases
    inner join sharing using (indicator)
    qualify row_number() over (partition by episode_key, event_kind, unit_type order by cases, indicator) > 1
),

pooled as (
    select
        indicator,
        unit,
        risk_band,
        count(*) as cases,
        sum(observed)::bigint as events,
        sum(exact_expected)::double / count(*) as risk,
        count_if(is_counted is null)::bigint as counted_cases,
        count_if(is_counted is null and observed = 1)::bigint as counted_events
    from compared_cases
    left join counted_elsewhere using (case_key)
    group by indicator, unit, risk_band
)

select * from pooled
left join unit_peers using (indicator, unit)
