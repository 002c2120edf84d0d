-- One row per change that someone must be told of, from this run or an earlier one: to an alert, to a verdict, or a new
-- finding. `vladdb changes` lists it until it is acknowledged. An alert that only moved or fell, or that grew and is
-- still closed, appears only in alert_history.
with names as (
    select unit, min(name) as name from units
    group by unit
),

new_findings as (
    select if(found.kind = 'shared_change', 'shared', 'finding') as kind, indicator, unit, message, affected
    from reader_findings as found
    anti join stored_findings as stored
        on
            found.kind = stored.kind
            and found.subject = stored.subject
            and found.indicator is not distinct from stored.indicator
            and found.unit is not distinct from stored.unit
),

new_changes as (
    select change as kind, alert_id, indicator, unit, name, direction, alert_changes.level, detail as message
    from alert_changes
    inner join alerts using (alert_id, indicator, unit, direction)
    where change not in ('moved', 'fell') and not (change in ('rose', 'extended') and review_status = 'closed')

    union all by name

    select kind, indicator, unit, coalesce(name, unit) as name, message, if(kind = 'shared', affected, 0) as size
    from new_findings
    left join names using (unit)

    union all by name

    select
        'verdict' as kind,
        indicator,
        unit,
        name,
        format(
            'Its verdict on {} changed from "{}" to "{}". {}', event_name, earlier_labels.label, labels.label, reason
        ) as message
    from priorities
    inner join stored_verdicts as earlier using (event_name, unit)
    inner join verdict_labels as labels on priorities.verdict = labels.verdict
    inner join verdict_labels as earlier_labels on earlier.verdict = earlier_labels.verdict
    where priorities.verdict <> earlier.verdict
)

select * from stored_changes

union all by name

select
    (
        (select coalesce(max(change_id), 0) from stored_changes)
        + row_number() over (order by alert_id, kind, -size, unit nulls first, indicator nulls first, message)
    )::integer as change_id,
    run_id,
    new_changes.* exclude (size),
    false as acknowledged
from new_changes
cross join this_run
order by change_id
