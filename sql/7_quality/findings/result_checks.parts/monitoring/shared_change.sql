-- One finding per period effect: a run of months in which the events of all units together rose, or fell, well beyond
-- what their baselines predict. The months must not be provisional, and must end within the last twelve.
-- Empty unless an indicator uses: baseline.
with unusual_months as (
    select
        *,
        sign(observed - expected) as side,
        -- Consecutive months on the same side (1 for a rise, -1 for a fall) get the same value of `run`.
        month - to_months((row_number() over (partition by indicator, side order by month))::integer) as run
    from shared_changes
    -- An earlier step marks a month that `stands_out`: it is a tenth, and three standard deviations, from expected.
    where stands_out and not provisional
),

-- The observed and expected events of each diagnosis group in each run of months.
diagnoses as (
    select
        parts.indicator,
        side,
        run,
        coalesce(title, parts.diagnosis_group) as title,
        sum(parts.observed)::bigint as events,
        sum(parts.expected order by month) as usual
    from shared_changes as parts
    inner join unusual_months using (indicator, month)
    left join group_titles
        on parts.indicator = group_titles.indicator and parts.diagnosis_group = group_titles.diagnosis_group
    where parts.diagnosis_group <> 'all'
    group by parts.indicator, side, run, parts.diagnosis_group, group_titles.title
),

-- Name the three groups that moved most, among those that moved by over two Poisson standard deviations.
leading_diagnoses as (
    select
        indicator,
        side,
        run,
        max_by(format('{} ({:,}, against {:,.0f})', title, events, usual), (side * (events - usual), title), 3) as named
    from diagnoses
    where side * (events - usual) > 2 * sqrt(usual)
    group by all
)

select
    indicator,
    strftime(min(month), '%Y-%m') as subject,
    abs(sum(observed - expected))::bigint as affected,
    format(
        '{0} {1} across all {2}s {3}: {4:,}, against {5:,.0f} expected. '
        || case compare
            -- Charts that compare each unit with its own baseline are adjusted for a shared change.
            when 'own_past' then 'We allow for this shared {6} before we say that one {2} has changed.'
            else 'An alert at that time may be due to this shared {6}.'
        end
        || if(named is null, '', ' The {6} was largest for {7}.'),
        upper(event_name[1]) || event_name[2:],
        if(side > 0, 'rose', 'fell'),
        replace(unit_type, '_', ' '),
        case
            when count(*) = 1 then 'in '
            when year(min(month)) = year(max(month)) then strftime(min(month), 'from %B to ')
            else strftime(min(month), 'from %B %Y to ')
        end || strftime(max(month), '%B %Y'),
        sum(observed)::bigint,
        sum(expected order by month),
        if(side > 0, 'rise', 'fall'),
        coalesce(array_to_string(named, '; '), '')
    ) as message,
    -- Advise renewing the baseline, unless the run ended before the latest baseline took effect (`advised_from`).
    case when max(month) >= advised_from then renewal_line end as advice
from unusual_months
inner join outcome_descriptions using (indicator)
inner join compared_periods using (indicator)
inner join monitor_definitions using (indicator)
inner join unit_definitions using (indicator)
left join renewal_advice using (indicator)
left join leading_diagnoses using (indicator, side, run)
group by indicator, side, run, event_name, unit_type, compare, named, to_date, advised_from, renewal_line
having max(month) > to_date - interval 1 year
