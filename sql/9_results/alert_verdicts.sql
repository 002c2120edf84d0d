-- One row per open worse alert on a chart, with the verdict that it would give its unit, and the reason in words.
with problems as (
    select alert_id, arg_max(message, (share_of_gap, doubt)) as partial_problem
    from alert_doubts
    where question is not null
    group by alert_id
)

select
    alerts.event_name,
    unit,
    alert_id,
    precedence,
    question,
    case
        when check_data_first then 'check_data'
        when pattern = 'changed' then 'got_worse'
        else 'signal'
    end as alert_verdict,
    concat_ws(
        ' ',
        format(
            '{}: {} it had {:,} {}, against {:,.1f} expected.',
            coalesce(title, indicator),
            if(
                strftime(from_date, '%B %Y') = strftime(to_date, '%B %Y'),
                'in ' || strftime(to_date, '%B %Y'),
                'from ' || strftime(from_date, '%B %Y') || ' to ' || strftime(to_date, '%B %Y')
            ),
            observed, if(observed = 1, rtrim(indicators.event_name, 's'), indicators.event_name), expected
        ),
        case
            when check_data_first then check_data_reason
            when pattern = 'changed' then 'It is doing worse than it did before, by more than the others have moved.'
            when provisional then 'The records of these months are still coming in.'
            when pattern = 'long_standing' then 'Its earlier results were also worse than the others''.'
            when pattern = 'shared' then 'The others'' results rose in the same months.'
            else 'The records cannot tell whether this is a change, and it could be chance.'
        end,
        case
            when not check_data_first then 'Most of the gap is among patients with ' || main_diagnosis || '.'
        end,
        case
            when not check_data_first then 'A possible data problem explains only a part of it. ' || partial_problem
        end
    ) as alert_reason
from alerts
inner join alert_precedence using (alert_id)
left join indicators using (indicator)
left join problems using (alert_id)
where is_open and state = 'active' and direction = 'worse' and kind = 'signal'
