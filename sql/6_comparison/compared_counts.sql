-- The counts on which units are compared with one another. One row per indicator, unit and band of similar risks, with
-- its cases, events and mean risk in the comparison period.
-- The ranking of units adds up indicators with the same kind of event, and an episode can be a case of several. So that
-- it counts once there, the `counted_` columns include it only under the indicator with the fewest cases.
with added_together as (
    select * from ranked_indicators
    qualify count(*) over (partition by event_kind, unit_type) > 1
),

-- The cases that count under another indicator. After the left join below, `is_counted` is null for all the rest.
counted_elsewhere as (
    select case_key, false as is_counted
    from compared_cases
    inner join added_together using (indicator)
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
