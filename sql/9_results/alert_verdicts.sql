-- One row per open alert of worse results on a chart, with the verdict that it would give its unit and the reason in
-- words. priorities takes the first of each unit's. `alert_in_brief` is for a reason that quotes other figures.
with partly_explained as (
    select distinct alert_id from alert_doubts
    where question is not null
),

worded as (
    select
        alerts.*,
        indicators.event_name as events,
        -- An indicator that was given no title has its key as one.
        replace(coalesce(title, indicator), '_', ' ') as heading,
        if(
            strftime(from_date, '%B %Y') = strftime(to_date, '%B %Y'),
            'In ' || strftime(to_date, '%B %Y'),
            'From ' || strftime(from_date, '%B %Y') || ' to ' || strftime(to_date, '%B %Y')
        ) as alert_months,
        count(*) over (partition by indicator, unit) - 1 as other_alerts,
        nullif(concat_ws(
            ' ',
            -- With fewer events, which diagnosis leads is mostly chance.
            case
                when not check_data_first and observed >= 10
                    then
                        'In that time, half or more of the difference was among patients diagnosed with '
                        || main_diagnosis || '.'
            end,
            case
                when not check_data_first and alert_id in (select alert_id from partly_explained)
                    then 'A possible data problem explains only a part of that difference.'
            end
        ), '') as causes
    from alerts
    left join indicators using (indicator)
    where is_open and state = 'active' and direction = 'worse' and kind = 'signal'
)

select
    event_name,
    unit,
    alert_id,
    precedence,
    question,
    concat_ws(' ', alert_months, 'it also did worse than it used to.', causes) as alert_in_brief,
    case
        when check_data_first then 'check_data'
        when pattern = 'changed' then 'got_worse'
        else 'signal'
    end as alert_verdict,
    concat_ws(
        ' ',
        format(
            '{}. {} it had {:,} {}, against {:,.1f} expected.',
            upper(left(heading, 1)) || substring(heading, 2), alert_months,
            observed, if(observed = 1, rtrim(events, 's'), events), expected
        ),
        case
            when check_data_first then check_data_reason
            when pattern = 'changed' then 'Its results have got worse over time, even allowing for changes elsewhere.'
            when provisional then 'The records of these months are still coming in.'
            when pattern = 'long_standing' then 'Its earlier results were also worse than those elsewhere.'
            when pattern = 'shared' then 'Results elsewhere were also worse in the same months.'
            else 'It is not clear whether its results have changed, or whether this was chance.'
        end,
        case when other_alerts > 0 then 'It had more than one such run of bad results.' end,
        causes
    ) as alert_reason
from worded
inner join alert_precedence using (alert_id)
