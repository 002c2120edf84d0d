-- One row per baseline and day of the period on which its control limits are based, which is normally the baseline
-- itself. `months_so_far` is the time that has counted by the end of that day, which is the denominator of a unit's
-- cases a month. A day does not count if exclude_dates leaves it out. Nor does a run of 14 or more days with no case at
-- any unit, if its probability by chance is under 0.001, as when a cohort rule leaves out whole months.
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

empty_days as (
    select
        baseline_id,
        day,
        count_if(cases = 0) over (partition by baseline_id, run) as run_days,
        sum(cases) over whole as all_cases,
        count(*) over whole as all_days
    from runs
    window whole as (partition by baseline_id)
    qualify cases = 0 and run_days >= 14 and all_cases * pow(1 - run_days / all_days, all_cases) < 0.001
),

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
    sum(if(is_left_out or day < design_from, 0, 1 / day(last_day(day)))::decimal(38, 18)) over (
        partition by baseline_id order by day
    )::double as months_so_far
from days
left join left_out using (baseline_id, day)
