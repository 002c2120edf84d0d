-- Compares each alert in this run (`found`) with its stored version (`kept`), so that people can be told what changed.
-- There is one row per alert and change, with the change in words as `detail`. Only alerts from signals are covered. A
-- signal is a chart crossing a control limit, and an alert's `level` is that of the highest limit that it crossed.
with compared as (
    select
        alert_id,
        found.level,
        kept.level as old_level,
        kept.state as old_state,
        -- Adding or removing a limit renumbers the levels, which is not a change in the alert.
        (kept.odds_ratio = found.odds_ratio and kept.h = found.h) is not true as has_other_limit,
        -- `signal_keys` identify an alert's signals from run to run. If it loses one, or its end shifts with no further
        -- signal, then it has 'moved'.
        list_has_all(found.signal_keys, kept.signal_keys)
        and (found.signals > kept.signals or found.to_date = kept.to_date) as keeps_signals,
        found.signals > kept.signals and (keeps_signals or found.to_date > kept.to_date) as signals_again,
        unseen_cases,
        -- Cases that no reviewer saw reopen a closed alert. Report that only once after each review that closes it.
        unseen_cases > 0 and coalesce(kept.reopened_after, 0) < closed_by_review as reopens,
        coalesce(split_part(event_kind, ' (', 1), 'events') as events,
        format(
            '{:,} cases from {} to {}, with {:,} {} against {:,.1f} expected from {}',
            found.cases, strftime(found.from_date, '%-d %B %Y'), strftime(found.to_date, '%-d %B %Y'), found.observed,
            if(found.observed = 1, rtrim(events, 's'), events), found.expected, chart_sources.expected_from
        ) as now,
        format(
            '{:,} cases from {} to {}, with {:,} {} against {:,.1f} expected',
            kept.cases, strftime(kept.from_date, '%-d %B %Y'), strftime(kept.to_date, '%-d %B %Y'), kept.observed,
            if(kept.observed = 1, rtrim(events, 's'), events), kept.expected
        ) as was,
        coalesce(
            ' Earlier records of ' || array_to_string(corrected_units[:5], ', ')
            || if(len(corrected_units) > 5, ' and others', '') || ' have changed, which can alter the number expected.',
            ''
        ) as cause
    from active_alerts as found
    left join earlier_alerts as kept using (alert_id)
    left join closed_alerts using (alert_id)
    left join chart_sources using (chart_id)
    left join corrected_records on split_part(found.indicator, '/', 1) = corrected_records.indicator
    left join event_kinds on found.indicator = event_kinds.indicator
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

    -- For an alert that is no longer active, the change is its new state: 'withdrawn' or 'merged'.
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
        when 'appeared' then format('An alert was raised at level {}. It covers {}.{}', level, now, cause)
        when 'returned' then format('The alert has returned at level {}. It covers {}.{}', level, now, cause)
        when 'rose' then format('The alert rose from level {} to {}. It covers {}.', old_level, level, now)
        when 'fell' then format('The alert fell from level {} to {}. It covers {}.', old_level, level, now)
        when 'extended' then format('The chart signalled again. The alert now covers {}.', now)
        when 'moved' then format('The alert''s signals moved. It covered {}. It now covers {}.{}', was, now, cause)
        when 'reopened'
            then format('The alert was reopened, as no reviewer has seen {:,} of its cases.{}', unseen_cases, cause)
        when 'merged' then format('The alert was merged into alert {}, which now covers its cases.', merged_into)
        else reason
    end as detail
from changes
inner join alert_states using (alert_id)
left join withdrawal_reasons using (alert_id)
cross join this_run
where change is not null
