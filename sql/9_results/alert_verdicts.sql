-- One row per open alert of worse results on a chart, with the verdict that it would give its unit and the reason in
-- words. priorities takes the first of each unit's.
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
            '{}. {} it had {:,} {}, against {:,.1f} expected.',
            upper(left(heading, 1)) || substring(heading, 2),
            if(
                strftime(from_date, '%B %Y') = strftime(to_date, '%B %Y'),
                'In ' || strftime(to_date, '%B %Y'),
                'From ' || strftime(from_date, '%B %Y') || ' to ' || strftime(to_date, '%B %Y')
            ),
            observed, if(observed = 1, rtrim(indicators.event_name, 's'), indicators.event_name), expected
        ),
        case
            when check_data_first then check_data_reason
            when pattern = 'changed'
                then 'That is worse than its own earlier results, even allowing for changes elsewhere.'
            when provisional then 'The records of these months are still coming in.'
            when pattern = 'long_standing' then 'Its earlier results were also worse than those elsewhere.'
            when pattern = 'shared' then 'Results elsewhere were also worse in the same months.'
            else 'It is not clear whether its results have changed, or whether this was chance.'
        end,
        case
            when not check_data_first
                then 'Most of the difference is among patients diagnosed with ' || main_diagnosis || '.'
        end,
        case
            when not check_data_first then 'A possible data problem explains only a part of it. ' || partial_problem
        end
    ) as alert_reason
from alerts
inner join alert_precedence using (alert_id)
left join indicators using (indicator)
left join problems using (alert_id)
-- An indicator that was given no title has its key as one.
cross join (select replace(coalesce(title, alerts.indicator), '_', ' ') as heading) as words
where is_open and state = 'active' and direction = 'worse' and kind = 'signal'
