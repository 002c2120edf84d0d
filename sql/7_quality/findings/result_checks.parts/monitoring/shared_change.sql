-- Months in a row stand out the same way in `shared_changes`, are not provisional, and end within the last twelve.
-- Needs: baseline.
with standing_out as (
    select
        *,
        sign(observed - expected) as side,
        month - to_months((row_number() over (partition by indicator, side order by month))::integer) as run
    from shared_changes
    where stands_out and not provisional
),

diagnoses as (
    select
        parts.indicator,
        side,
        run,
        coalesce(title, parts.diagnosis_group) as title,
        sum(parts.observed)::bigint as events,
        sum(parts.expected order by month) as usual
    from shared_changes as parts
    inner join standing_out using (indicator, month)
    left join group_titles
        on parts.indicator = group_titles.indicator and parts.diagnosis_group = group_titles.diagnosis_group
    where parts.diagnosis_group <> 'all'
    group by parts.indicator, side, run, parts.diagnosis_group, group_titles.title
),

leading_diagnoses as (
    select
        indicator,
        side,
        run,
        max_by(format('{} ({:,} against {:,.0f})', title, events, usual), (side * (events - usual), title), 3) as named
    from diagnoses
    where side * (events - usual) > 2 * sqrt(usual)
    group by all
)

select
    indicator,
    strftime(min(month), '%Y-%m') as subject,
    abs(sum(observed - expected))::bigint as affected,
    format(
        '{}, units together had {:,} {} where their own pasts would give {:,.0f}. It is a change that they share, '
        || 'and no one unit''s.',
        if(count(*) = 1, 'In ', strftime(min(month), 'From %Y-%m to ')) || strftime(max(month), '%Y-%m'),
        sum(observed)::bigint, event_name, sum(expected order by month)
    ) || coalesce(' The diagnoses that moved most: ' || array_to_string(named, '; ') || '.', '') as message,
    case when max(month) >= advised_from then renewal_line end as advice
from standing_out
inner join outcome_descriptions using (indicator)
inner join compared_periods using (indicator)
left join renewal_advice using (indicator)
left join leading_diagnoses using (indicator, side, run)
group by indicator, side, run, event_name, named, to_date, advised_from, renewal_line
having max(month) > to_date - interval 1 year
