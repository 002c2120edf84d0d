-- Each unit's one verdict, such as "Got worse", with its reason. There is one row per unit and kind of event, such as
-- deaths. Every list, page, letter and paper displays this, so that none can disagree with another.
-- Two things decide a verdict: the unit's gravest open alert (`alert_verdict`), and how it compares with the other
-- units in the latest months (`comparison`). Closed alerts do not count, because the verdict is about the present.
with worse as (
    select * from alerts
    where state = 'active' and direction = 'worse'
),

-- An alert of the kind `excess` is raised by the comparison between units, and one of the kind `signal` by a chart.
open_worse as (
    select event_name, unit, count(*) as open_alerts, min(alert_id) filter (where kind = 'excess') as excess_alert_id
    from worse
    where is_open
    group by all
),

-- A `pattern` says whether an alert is a change, long-standing or shared with other units. A unit keeps it after its
-- alerts are closed. Alerts with no possible data problem come first, and among them a change, then a long-standing
-- difference, with a shared one last. Among alerts that have such a problem, a change comes last.
patterns as (
    select event_name, unit, pattern, check_data_first as pattern_in_doubt, provisional as pattern_provisional
    from worse
    where kind = 'signal'
    qualify row_number() over (
        partition by event_name, unit
        order by
            check_data_first, if(check_data_first, pattern = 'changed', pattern <> 'changed'),
            pattern <> 'long_standing', pattern = 'shared', provisional
    ) = 1
),

leading_alerts as (
    select
        event_name,
        unit,
        alert_id as signal_alert_id,
        alert_verdict,
        alert_reason,
        alert_summary,
        leading_diagnosis,
        question as alert_question
    from alert_verdicts
    qualify row_number() over (partition by event_name, unit order by precedence) = 1
),

judged as (
    select
        *,
        case
            when alert_verdict = 'got_worse' then 'got_worse'
            when comparison = 'high' then 'high'
            else coalesce(alert_verdict, comparison)
        end as verdict,
        -- A unit that is both high and worse than it was is given the figures of its whole excess, after this sentence.
        case
            when comparison = 'high' and verdict = 'got_worse'
                then 'Its results have got worse, and are also worse than is usual for similar patients elsewhere.'
        end as opening
    from ranked_units
    left join leading_alerts using (event_name, unit)
    left join open_worse using (event_name, unit)
    left join patterns using (event_name, unit)
)

select
    event_name,
    unit,
    unit_type,
    name,
    verdict,
    label as verdict_label,
    case
        when alert_verdict is null then comparison_reason
        when opening is not null
            then concat_ws(
                ' ',
                opening,
                comparison_reason,
                'The worsening was greatest among patients with the diagnosis "' || leading_diagnosis || '".',
                if(alert_question is null, null, 'A possible data problem explains only a part of the worsening.')
            )
        when verdict <> comparison then alert_reason
        else comparison_reason
    end as reason,
    nullif(concat_ws(
        ' ', alert_question, if(verdict = comparison, nullif(comparison_question, alert_question), null)
    ), '') as question,
    -- A summary keeps the reason's first sentence, which has its figures.
    case
        when verdict = 'check_data' or (cases = 0 and alert_verdict is null) then reason
        else concat_ws(
            ' ',
            opening,
            if(comparison in (verdict, 'high'), split_part(comparison_reason, '. ', 1) || '.', alert_summary),
            case when question is not null then 'Its records or its patients may explain a part of the difference.' end
        )
    end as summary,
    if(verdict = 'high', coalesce(excess_alert_id, signal_alert_id), signal_alert_id) as alert_id,
    judged.* exclude (
        event_name, unit, unit_type, name, verdict, signal_alert_id, alert_verdict, alert_reason, alert_question,
        alert_summary, leading_diagnosis, opening, open_alerts, excess_alert_id, pattern_in_doubt, pattern_provisional
    ),
    coalesce(open_alerts, 0) as open_alerts,
    pattern_in_doubt is true as pattern_in_doubt,
    pattern_provisional is true as pattern_provisional
from judged
inner join verdict_labels using (verdict)
order by event_name <> 'deaths', event_name, unit_type <> 'hospital', unit_type, rank nulls last, unit
