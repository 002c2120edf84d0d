-- One row per series (the monthly counts of one thing at one hospital, such as its stays with `emergency` empty) and
-- run of months in which its recording might have differed. The month of a change is not known, so every possible run
-- is listed, and recording_changes tests them. A run (`stretch`) is `since` or `until` some month, `one month`, or the
-- `whole` series.
-- A row has the count (`total`) and its denominator (`cases`) in its own months, and in the series' other months
-- (`rest_`). The rest of a whole series is the other hospitals, whose counts are in `others_`. `spread` is the sum of
-- total² / cases over the months, which gives the overdispersion.
with of_series as (
    select
        series_id,
        min(month) as first_month,
        max(month) as last_month,
        count(*) as months,
        sum(total) as all_total,
        sum(cases) as all_cases,
        sum(others_total) as all_others_total,
        sum(others_cases) as all_others_cases,
        sum(total ^ 2 / cases) as all_spread,
        sum(squares) / nullif(all_total, 0) as variance_of_a_count
    from recording_series
    group by series_id
),

stretches as (
    select
        series_id,
        recording_rules.* exclude (measure),
        min(month) over stretch_of_months as from_month,
        max(month) over stretch_of_months as to_month,
        sum(total) over stretch_of_months as total,
        sum(cases) over stretch_of_months as cases,
        sum(others_total) over stretch_of_months as others_total,
        sum(others_cases) over stretch_of_months as others_cases,
        sum(total ^ 2 / cases) over stretch_of_months as spread
    from recording_series
    inner join recording_rules using (measure)
    window stretch_of_months as (
        partition by series_id, stretch, case when stretch = 'one month' then month end
        -- A running sum goes forwards in time for `until`, and backwards from the last month for the others.
        order by if(stretch = 'until', 1, -1) * (month - date '2000-01-01') rows unbounded preceding
    )
)

select
    stretches.*,
    months,
    variance_of_a_count,
    if(stretch = 'whole', others_total, all_total - total) as rest_total,
    if(stretch = 'whole', others_cases, all_cases - cases) as rest_cases,
    all_others_total - others_total as rest_others_total,
    all_others_cases - others_cases as rest_others_cases,
    all_spread - spread as rest_spread
from stretches
inner join of_series using (series_id)
-- Only a `whole` stretch may cover every month, and it must.
where (stretch = 'whole') = (from_month = first_month and to_month = last_month) and rest_cases > 1e-6
