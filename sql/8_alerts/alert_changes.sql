-- What this run did to each alert. One alert can change in several ways at once.
with closed as (
    select alert_id from stored_reviews
    inner join stored_alerts using (alert_id)
    where review_id > coalesce(reopened_after, 0)
    group by alert_id
    having arg_max(status, review_id) = 'closed'
),

compared as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        found.level,
        kept.level as old_level,
        kept.state as old_state,
        list_has_all(found.signal_keys, kept.signal_keys) as keeps_signals,
        found.signals > kept.signals as has_more,
        -- A review speaks only for what the alert was when it was written.
        alert_id in (select alert_id from closed)
        and (found.level > kept.level or (has_more and found.to_date > kept.to_date)) as reopens,
        format(
            '{} to {}, {} cases, {} observed against {:.1f} expected',
            found.from_date, found.to_date, found.cases, found.observed, found.expected
        ) as now,
        format(
            '{} to {}, {} cases, {} observed against {:.1f} expected',
            kept.from_date, kept.to_date, kept.cases, kept.observed, kept.expected
        ) as was
    from active_alerts as found
    left join stored_alerts as kept using (alert_id, indicator, unit, direction)
),

changes as (
    select
        *,
        case
            when old_state is null then 'appeared'
            when old_state <> 'active' then 'returned'
            when level > old_level then 'rose'
            when level < old_level then 'fell'
            when keeps_signals and has_more then 'extended'
        end as change
    from compared

    union all by name

    select *, 'moved' as change from compared
    where old_state = 'active' and not keeps_signals

    union all by name

    select *, 'reopened' as change from compared
    where reopens

    union all by name

    select
        alert_id,
        indicator,
        unit,
        direction,
        level,
        continued_id,
        if(continued_id is null, 'withdrawn', 'merged') as change
    from stored_alerts
    anti join active_alerts using (alert_id)
    left join alert_claims using (alert_id)
    where state = 'active'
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
        when 'appeared' then format('Appeared at level {}: {}.', level, now)
        when 'returned' then format('Returned at level {}: {}.', level, now)
        when 'rose' then format('Rose from level {} to {}: {}.', old_level, level, now)
        when 'fell' then format('Fell from level {} to {}: {}.', old_level, level, now)
        when 'extended' then format('Signalled again: {}.', now)
        when 'moved' then format('Its signals moved. It was {}. It is now {}.', was, now)
        when 'reopened' then 'It has signalled further since its review was closed.'
        when 'merged' then format('Its review window joined that of alert {}.', continued_id)
        else if(
            indicator in (select indicator from segments),
            'Its cases no longer signal.',
            'The indicator has no charts in this run.'
        )
    end as detail
from changes
cross join this_run
where change is not null
