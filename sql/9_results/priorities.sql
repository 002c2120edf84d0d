-- Whom to look at first: the ranked units, with their worse alerts on that kind of event. If any of those shows a
-- change, that is the unit's pattern. A marked alert counts only where there is no other, and its change last of all.
with worse as (
    select
        event_kind as event_name,
        unit,
        count(*) filter (where review_status <> 'closed') over (partition by event_kind, unit) as open_alerts,
        pattern,
        check_data_first as pattern_in_doubt,
        provisional as pattern_provisional
    from alerts
    inner join event_kinds using (indicator)
    where state = 'active' and direction = 'worse'
    qualify row_number() over (
        partition by event_kind, unit
        order by
            check_data_first, if(check_data_first, pattern = 'changed', pattern <> 'changed'),
            pattern <> 'long_standing', pattern = 'shared', provisional
    ) = 1
)

select
    ranked_units.*,
    coalesce(open_alerts, 0) as open_alerts,
    pattern,
    pattern_in_doubt is true as pattern_in_doubt,
    pattern_provisional is true as pattern_provisional
from ranked_units
left join worse using (event_name, unit)
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
