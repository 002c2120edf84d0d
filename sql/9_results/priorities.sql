-- Whom to look at first: the ranked units, with their worse alerts on that kind of event. If any of those shows a
-- change, that is the unit's pattern. A doubted alert counts only where there is no other. So does an indicator in
-- which the data could explain the unit's standing, or alerts that hold a third of the alerts' gaps.
with worse as (
    select
        alerts.*,
        event_kind,
        check_data_first or coalesce(finding = 'data', false) as is_doubted,
        greatest(observed - expected, 0) as gap,
        coalesce(sum(gap) filter (where is_doubted) over in_indicator >= sum(gap) over in_indicator / 3, false)
        or (base_indicator, unit) in (select (indicator, unit) from unit_doubts) as in_doubt
    from alerts
    inner join event_kinds using (indicator)
    where state = 'active' and direction = 'worse'
    window in_indicator as (partition by base_indicator, unit)
),

alerted as (
    select
        event_kind as event_name,
        unit,
        count(*) filter (where review_status <> 'closed') as open_alerts,
        first(
            pattern order by in_doubt, is_doubted, pattern <> 'changed', pattern <> 'long_standing', pattern = 'shared'
        ) as pattern,
        bool_and(in_doubt) as in_doubt
    from worse
    group by event_kind, unit
)

select ranked_units.*, coalesce(open_alerts, 0) as open_alerts, pattern, coalesce(in_doubt, false) as pattern_in_doubt
from ranked_units
left join alerted using (event_name, unit)
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
