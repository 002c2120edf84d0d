-- Measures the time over which a unit's cases a month are calculated for its control limits, leaving out days on which
-- no unit could have had a case. One row per baseline and day, from the eve of `design_from` to `design_to`, which are
-- normally the baseline's own dates. `months_so_far` is the time that has counted by the end of that day.
with days as (
    select baseline_id, unnest(generate_series(design_from - 1, design_to, interval 1 day))::date as day, design_from
    from design_periods
),

case_days as (
    select baseline_id, day, coalesce(sum(cases), 0) as cases
    from days
    left join daily_volumes using (baseline_id, day)
    where day >= design_from
    group by all
),

runs as (
    -- The count of days with cases stands still through a gap, so it numbers the gaps.
    select *, sum(sign(cases)) over (partition by baseline_id order by day) as run from case_days
),

-- Runs of 14 or more days with no case at any unit, as when a cohort rule leaves out whole months.
empty_days as (
    select
        baseline_id,
        day,
        count_if(cases = 0) over (partition by baseline_id, run) as run_days,
        sum(cases) over whole as all_cases,
        count(*) over whole as all_days
    from runs
    window whole as (partition by baseline_id)
    -- The product approximates the probability of so long a gap anywhere, if cases fell on days at random.
    qualify cases = 0 and run_days >= 14 and all_cases * pow(1 - run_days / all_days, all_cases) < 0.001
),

-- Also leave out the ranges of dates in the indicator's exclude_dates.
left_out as (
    select baseline_id, day from empty_days
    union
    select baseline_id, day
    from case_days
    inner join baselines using (baseline_id)
    inner join excluded_dates using (indicator)
    where day between lowest and highest
)

select
    baseline_id,
    day,
    left_out.day is not null as is_left_out,
    -- A day that counts adds 1 / the number of days in its month.
    sum(if(is_left_out or day < design_from, 0, 1 / day(last_day(day)))::decimal(38, 18)) over (
        partition by baseline_id order by day
    )::double as months_so_far
from days
left join left_out using (baseline_id, day)
