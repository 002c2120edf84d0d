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

carried as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        level,
        unnest([
            case
                when old_state is null then ['appeared', format('Appeared at level {}: {}.', level, now)]
                when old_state <> 'active' then ['returned', format('Returned at level {}: {}.', level, now)]
                when level > old_level then ['rose', format('Rose from level {} to {}: {}.', old_level, level, now)]
                when level < old_level then ['fell', format('Fell from level {} to {}: {}.', old_level, level, now)]
                when keeps_signals and has_more then ['extended', format('Signalled again: {}.', now)]
            end,
            case
                when old_state = 'active' and not keeps_signals
                    then ['moved', format('Its signals moved. It was {}. It is now {}.', was, now)]
            end,
            case when reopens then ['reopened', 'It has signalled further since its review was closed.'] end
        ]) as told
    from compared
),

ended as (
    select
        alert_id,
        indicator,
        unit,
        direction,
        level,
        case
            when heir is not null then ['merged', format('Its review window joined that of alert {}.', heir)]
            when indicator not in (select indicator from segments)
                then ['withdrawn', 'The indicator has no charts in this run.']
            else ['withdrawn', 'Its cases no longer signal.']
        end as told
    from stored_alerts
    anti join active_alerts using (alert_id)
    left join alert_claims using (alert_id)
    where state = 'active'
),

changes as (
    select * from carried
    union all
    select * from ended
)

select alert_id, run_id, told[1] as change, indicator, unit, direction, level, told[2] as detail
from changes
cross join this_run
where told is not null
