-- Describes the alerts that come from signals, where a chart crossed a control limit. There is one row per such alert
-- ever raised, with its `pattern` (whether the unit changed), its possible data problems and the response that it calls
-- for. An alert that this run did not find keeps the figures that it last had.
-- In alert_doubts, `doubt` names a possible data problem, and `check_data_first` says that it could explain the alert.
with not_comparable as (
    select alert_id from alert_doubts
    where doubt = 'not_comparable'
),

-- A change in how diagnoses are recorded also shows up under the basic model, which uses only diagnosis group, age and
-- sex. Where both could explain an alert, only the change in recording is quoted.
flagged_changes as (
    select alert_id, true as has_flagged_change from alert_doubts
    where doubt = 'changed_recording' and check_data_first
),

caveats as (
    select
        alert_id,
        -- Quote first the problem that removes the largest share of observed minus expected events.
        string_agg(message, ' ' order by share_of_gap desc, doubt asc)
        filter (where check_data_first and (doubt = 'basic_model' and has_flagged_change) is not true)
            as check_data_reason,
        array_to_string(list_sort(list(distinct question)), ' ') as question
    from alert_doubts
    left join flagged_changes using (alert_id)
    where question is not null
    group by alert_id
),

raised as (
    select alert_id from signal_changes
    where change in ('appeared', 'returned', 'rose', 'reopened')
),

found as (
    select
        active_alerts.* exclude (found_id, chart_id),
        alert_patterns.pattern,
        main_diagnoses.main_diagnosis,
        chart_sources.expected_from,
        units.name,
        units.unit_type,
        'signal' as kind,
        caveats.check_data_reason is not null as check_data_first,
        caveats.check_data_reason,
        caveats.question,
        if(
            alert_id in (select alert_id from not_comparable),
            'Check that every outcome is recorded, and whether its patients are of a different kind from the others''.',
            responses.response
        ) as response,
        coalesce(kept.first_run_id, run_id) as first_run_id,
        coalesce(kept.first_unit, active_alerts.unit) as first_unit,
        -- If new cases have reopened the alert, store the review that had closed it, so that this is announced once.
        case when unseen_cases > 0 then closed_by_review end as reopened_after
    from active_alerts
    inner join alert_patterns using (found_id)
    left join main_diagnoses using (found_id)
    left join caveats using (alert_id)
    inner join chart_sources using (chart_id)
    inner join units using (indicator, unit)
    -- The settings give a response for each of three levels of severity, and any higher level takes the third.
    inner join responses
        on active_alerts.direction = responses.direction and least(active_alerts.level, 3) = responses.level
    left join earlier_alerts as kept using (alert_id)
    left join closed_alerts using (alert_id)
    cross join this_run
),

-- Add the earlier alerts that this run did not find. `detail` says why one has just been withdrawn or merged.
described as (
    select * from found
    union all by name
    select
        earlier_alerts.* exclude (
            base_indicator, state, merged_into, awaiting_data, is_new, cases_since, observed_since, expected_since
        ) replace (coalesce(detail, reason) as reason)
    from earlier_alerts
    left join signal_changes using (alert_id)
    anti join found using (alert_id)
)

select
    described.* exclude (event_name),
    alert_states.* exclude (alert_id, indicator, unit, direction),
    coalesce(event_kind, described.event_name) as event_name,
    alert_id in (select alert_id from raised) as is_new
from described
inner join alert_states using (alert_id, indicator, unit, direction)
left join event_kinds using (indicator)
