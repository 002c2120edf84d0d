-- One row per open alert of worse results on a chart, with the verdict that it would give its unit, and the reason in
-- words. A later step, priorities, takes each unit's gravest alert. `alert_summary` is a shorter reason, for a list.
with partly_explained as (
    -- A possible data problem has a question for the hospital only if it explains a good part of the alert.
    select distinct alert_id from alert_doubts
    where question is not null
),

-- The indicators that cover all diagnoses, and are the only ones that rank units on their kind of event.
all_diagnoses as (
    select any_value(indicator) as indicator from ranked_units
    where cases > 0
    group by event_name, unit_type
    having count(distinct indicator) = 1 and bool_and(indicator in (select indicator from diagnosis_groups))
),

subjects as (
    select
        charted.indicator,
        charted.event_name as events,
        count(distinct whole.indicator) over () > 1 as is_one_of_several,
        nullif(concat_ws(
            ', ',
            -- Such an indicator is named only to tell it from another. One with no title has its key as one.
            case
                when all_diagnoses.indicator is null or (is_one_of_several and charted.parent_indicator is null)
                    then replace(whole.title, '_', ' ')
            end,
            'among patients with the diagnosis "' || diagnosis_groups.title || '"'
        ), '') || ': ' as subject
    from indicators as charted
    -- The chart of one diagnosis group is listed as an indicator, with a `parent_indicator`.
    inner join indicators as whole on coalesce(charted.parent_indicator, charted.indicator) = whole.indicator
    left join all_diagnoses on whole.indicator = all_diagnoses.indicator
    left join diagnosis_groups
        on whole.indicator = diagnosis_groups.indicator and charted.diagnosis_group = diagnosis_groups.diagnosis_group
),

worded as (
    select
        alerts.*,
        if(
            strftime(from_date, '%B %Y') = strftime(to_date, '%B %Y'),
            'in ' || strftime(to_date, '%B %Y'),
            'from ' || strftime(from_date, '%B %Y') || ' to ' || strftime(to_date, '%B %Y')
        ) as alert_months,
        format(
            '{}{} it had {:,} {}, against {:,.1f} expected.',
            coalesce(subject, ''), alert_months, observed, if(observed = 1, rtrim(events, 's'), events), expected
        ) as figures,
        case
            when count(*) over same_chart > 1
                then format(
                    'This is one of {} such runs, which together reach from {} to {}.', count(*) over same_chart,
                    strftime(min(from_date) over same_chart, '%B %Y'), strftime(max(to_date) over same_chart, '%B %Y')
                )
        end as other_runs,
        case when pattern = 'shared' then 'Results elsewhere were also worse in the same months.' end as shared_words,
        -- With fewer events, which diagnosis leads is mostly chance.
        case when not check_data_first and observed >= 10 then main_diagnosis end as leading_diagnosis,
        not check_data_first and alert_id in (select alert_id from partly_explained) as is_partly_explained
    from alerts
    left join subjects using (indicator)
    where is_open and state = 'active' and direction = 'worse' and kind = 'signal'
    window same_chart as (partition by indicator, unit)
)

select
    event_name,
    unit,
    alert_id,
    precedence,
    question,
    leading_diagnosis,
    upper(left(figures, 1)) || substring(figures, 2) as alert_figures,
    concat_ws(' ', alert_figures, shared_words, other_runs) as alert_summary,
    case
        when check_data_first then 'check_data'
        when pattern = 'changed' then 'got_worse'
        else 'signal'
    end as alert_verdict,
    concat_ws(
        ' ',
        alert_figures,
        -- The `pattern` says whether the alert shows a change, a long-standing difference or one that all units share.
        case
            when check_data_first then check_data_reason
            when pattern = 'changed' then 'Its results have got worse over time, even allowing for changes elsewhere.'
            when provisional then 'The records of these months are still coming in.'
            when pattern = 'long_standing' then 'Its earlier results were also worse than those elsewhere.'
            when pattern = 'shared' then shared_words
            else 'It is not clear whether its results have changed, or whether this was chance.'
        end,
        'Most of the difference was among patients with the diagnosis "' || leading_diagnosis || '".',
        case when is_partly_explained then 'A possible data problem explains only a part of the difference.' end,
        other_runs
    ) as alert_reason
from worded
inner join alert_precedence using (alert_id)
