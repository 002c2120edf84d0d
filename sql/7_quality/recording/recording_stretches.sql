-- One row per series and run of months (`stretch`) in which its recording might have differed. A series is the monthly
-- count of one thing at one hospital, such as its stays with `emergency` empty. The month of a change is not known, so
-- every possible run is listed: `since` each month, `until` each month, each `one month`, and the `whole` series.
-- A row has the count (`total`) and its denominator (`cases`) in its own months. `rest_total` and `rest_cases` are what
-- these are compared with: the series' other months or, for a whole series, the other hospitals.
with of_series as (
    select
        series_id,
        min(month) as first_month,
        max(month) as last_month,
        sum(total) as all_total,
        sum(cases) as all_cases,
        sum(others_total) as all_others_total,
        sum(others_cases) as all_others_cases
    from recording_series
    group by series_id
),

-- Running totals give the count of any run without summing its months again.
running as (
    select *, sum(total) over so_far as total_so_far, sum(cases) over so_far as cases_so_far
    from recording_series
    window so_far as (partition by series_id order by month rows unbounded preceding)
),

stretches as (
    select
        series_id,
        thing_id,
        unit,
        recording_rules.* exclude (measure),
        if(stretch in ('until', 'whole'), first_month, month) as from_month,
        if(stretch = 'since', last_month, month) as to_month,
        case stretch
            when 'one month' then total when 'since' then all_total - total_so_far + total else total_so_far
        end as stretch_total,
        case stretch
            when 'one month' then cases when 'since' then all_cases - cases_so_far + cases else cases_so_far
        end as stretch_cases,
        if(stretch = 'whole', all_others_total, all_total - stretch_total) as rest_total,
        if(stretch = 'whole', all_others_cases, all_cases - stretch_cases) as rest_cases
    from running
    inner join of_series using (series_id)
    inner join recorded_things using (thing_id)
    -- The rules say which kinds of run to list for each kind of count (`measure`), and add thresholds for later steps.
    inner join recording_rules using (measure)
    -- Only a `whole` stretch may cover every month, and it must.
    where (stretch = 'whole') = (from_month = first_month and to_month = last_month)
)

select * rename (stretch_total as total, stretch_cases as cases) from stretches
where rest_cases > 1e-6
