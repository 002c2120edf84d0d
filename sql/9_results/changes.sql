-- Keeps the list of news that someone must be told, which `vladdb changes` shows until it is acknowledged. There is one
-- row per item from this run or an earlier one. An item is a change to an alert, a new finding about the data or the
-- results, or a change in a unit's verdict (such as "Got worse").
with names as (
    select unit, min(name) as name from units
    group by unit
),

-- Findings that the last run did not have. A `shared_change` is a rise or fall across all units.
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
    -- It is not news if an alert only shifted its cases or fell in level, or if it grew and is still closed.
    where change not in ('moved', 'fell') and not (change in ('rose', 'extended') and review_status = 'closed')

    union all by name

    -- `size` only puts the largest of the shared changes first when the new rows are numbered.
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
