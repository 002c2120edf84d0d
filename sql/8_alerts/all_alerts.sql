-- Every alert there has been, as the state keeps it: this run's, and the others as they last stood.
with set_apart as (
    select alert_id from alert_doubts
    where doubt = 'not_comparable'
),

raised as (
    select alert_id from alert_changes
    where change in ('appeared', 'returned', 'rose', 'reopened')
),

found as (
    select
        active_alerts.* exclude (found_id, chart_id),
        alert_patterns.pattern,
        chart_sources.expected_from,
        units.name,
        units.unit_type,
        alert_marks.check_data_first,
        if(
            alert_id in (select alert_id from set_apart),
            'Check that every event is recorded, and whether the unit treats other patients than the rest.',
            responses.response
        ) as response,
        coalesce(kept.first_run_id, run_id) as first_run_id,
        coalesce(kept.first_unit, active_alerts.unit) as first_unit,
        case when unseen_cases > 0 then closed_by_review end as reopened_after
    from active_alerts
    inner join alert_patterns using (found_id)
    inner join alert_marks using (alert_id)
    inner join chart_sources using (chart_id)
    inner join units using (indicator, unit)
    inner join responses
        on active_alerts.direction = responses.direction and least(active_alerts.level, 3) = responses.level
    left join earlier_alerts as kept using (alert_id)
    left join closed_alerts using (alert_id)
    cross join this_run
),

described as (
    select * from found
    union all by name
    select
        earlier_alerts.* exclude (
            base_indicator, state, merged_into, awaiting_data, is_new, cases_since, observed_since, expected_since
        ) replace (coalesce(detail, reason) as reason)
    from earlier_alerts
    left join alert_changes using (alert_id)
    anti join found using (alert_id)
)

-- The first, empty, query sets the order of the columns to the state's.
select * from stored_alerts
where false
union all by name
select *, alert_id in (select alert_id from raised) as is_new
from described
inner join alert_states using (alert_id, indicator, unit, direction)
