-- One row per item that `vladdb changes` lists: each change that is not acknowledged, and each response that has fallen
-- due. Changes across all units come first, then verdicts, worse alerts, findings about the data, and better alerts.
with fallen_due as (
    select
        'fell_due' as kind,
        alert_id,
        indicator,
        unit,
        name,
        direction,
        level,
        format('Its response was due on {}.', strftime(due_on, '%-d %B %Y')) as message,
        -- An acknowledged reminder is recognised by its message, which may be stored with the date in digits.
        format('Its response was due on {}.', due_on) as message_in_digits
    from alerts
    where is_open and due_on < $today
),

waiting as (
    select * exclude (acknowledged) from changes
    where not acknowledged
    union all by name
    select * exclude (message_in_digits) from fallen_due
    anti join changes
        on
            (fallen_due.kind, fallen_due.alert_id) = (changes.kind, changes.alert_id)
            and changes.message in (fallen_due.message, message_in_digits)
)

select waiting.*, state = 'active' and check_data_first as check_data_first
from waiting
left join alerts using (alert_id)
order by
    waiting.kind <> 'shared' asc,
    waiting.kind <> 'verdict' asc,
    case waiting.direction when 'worse' then 1 when 'better' then 3 else 2 end asc,
    state <> 'active' asc,
    alerts.level desc,
    alerts.observed - alerts.expected desc,
    alert_id asc,
    change_id asc nulls last
