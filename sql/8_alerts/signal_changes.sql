-- What this run did to each alert that comes from signals. One alert can change in several ways at once.
with compared as (
    select
        alert_id,
        found.level,
        kept.level as old_level,
        kept.state as old_state,
        -- A limit that is added or removed renumbers the levels, but moves no alert.
        (kept.odds_ratio = found.odds_ratio and kept.h = found.h) is not true as has_other_limit,
        list_has_all(found.signal_keys, kept.signal_keys)
        and (found.signals > kept.signals or found.to_date = kept.to_date) as keeps_signals,
        found.signals > kept.signals and (keeps_signals or found.to_date > kept.to_date) as signals_again,
        unseen_cases,
        unseen_cases > 0 and coalesce(kept.reopened_after, 0) < closed_by_review as reopens,
        format(
            '{} to {}, {} cases, {} observed against {:.1f} expected from {}',
            found.from_date, found.to_date, found.cases, found.observed, found.expected, chart_sources.expected_from
        ) as now,
        format(
            '{} to {}, {} cases, {} observed against {:.1f} expected',
            kept.from_date, kept.to_date, kept.cases, kept.observed, kept.expected
        ) as was,
        coalesce(
            ' Earlier records of ' || array_to_string(corrected_units[:5], ', ')
            || if(len(corrected_units) > 5, ' and others', '') || ' have changed, which can move its expected events.',
            ''
        ) as cause
    from active_alerts as found
    left join earlier_alerts as kept using (alert_id)
    left join closed_alerts using (alert_id)
    left join chart_sources using (chart_id)
    left join corrected_records on split_part(found.indicator, '/', 1) = corrected_records.indicator
),

changes as (
    select
        *,
        case
            when old_state is null then 'appeared'
            when old_state <> 'active' then 'returned'
            when level > old_level and has_other_limit then 'rose'
            when signals_again then 'extended'
        end as change
    from compared

    union all by name

    select *, 'fell' as change from compared
    where old_state = 'active' and level < old_level and has_other_limit

    union all by name

    select *, 'moved' as change from compared
    where old_state = 'active' and not keeps_signals

    union all by name

    select *, 'reopened' as change from compared
    where reopens

    union all by name

    select alert_id, level, alert_states.state as change
    from earlier_alerts
    inner join alert_states using (alert_id)
    where earlier_alerts.state = 'active' and alert_states.state <> 'active'
)

select
    alert_id,
    run_id,
    change,
    indicator,
    unit,
    direction,
    level,
    case change
        when 'appeared' then format('Appeared at level {}: {}.{}', level, now, cause)
        when 'returned' then format('Returned at level {}: {}.{}', level, now, cause)
        when 'rose' then format('Rose from level {} to {}: {}.', old_level, level, now)
        when 'fell' then format('Fell from level {} to {}: {}.', old_level, level, now)
        when 'extended' then format('Signalled again: {}.', now)
        when 'moved' then format('Its signals moved. It was {}. It is now {}.{}', was, now, cause)
        when 'reopened' then format('Reopened: no reviewer has seen {:,} of its cases.{}', unseen_cases, cause)
        when 'merged' then format('Its review window joined that of alert {}.', merged_into)
        else reason
    end as detail
from changes
inner join alert_states using (alert_id)
left join withdrawal_reasons using (alert_id)
cross join this_run
where change is not null
