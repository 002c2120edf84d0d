-- One row per group of a unit's signals in one direction whose review windows overlap. (A review window is the run of
-- cases that led to a signal.) Such signals are about the same cases, so each group becomes one alert.
with ordered as (
    -- A signal opens a new group if its window begins after every earlier window has ended.
    select signals.*, chart_id, coalesce(review_from_case > max(case_number) over earlier, true) as opens_group
    from signals
    inner join charts using (indicator, unit)
    -- Find the published chart that holds the signal's case. A unit has one for each baseline, numbered on from the
    -- last.
    where is_drawn and case_number - cases_before between 1 and cases
    window earlier as (
        partition by indicator, unit, direction order by review_from_case, case_number, level
        rows between unbounded preceding and 1 preceding
    )
),

grouped as (
    select
        *,
        -- The running count of groups opened gives each group its number.
        sum(opens_group::integer) over (
            order by indicator, unit, direction, review_from_case, case_number, level rows unbounded preceding
        )::integer as found_id
    from ordered
)

select
    found_id,
    chart_id,
    indicator,
    unit,
    direction,
    -- `level` numbers a side's control limits from the mildest. The group takes the highest that was crossed.
    max(level) as level,
    arg_max(odds_ratio, level) as odds_ratio,
    arg_max(h, level) as h,
    count(*)::integer as signals,
    min(review_from_case) as from_case,
    max(case_number) as to_case,
    min(review_from_date) as from_date,
    max(discharged) as to_date,
    min(discharged) as signalled_on,
    arg_max(provisional, (level, -case_number)) as provisional,
    -- These keys recognise the same signals in a later run. They use no case number, because a late record changes
    -- those, and no episode id, because a new extract may change those.
    list(
        concat_ws('|', level, review_from_date, case_number - review_from_case + 1, window_observed)
        order by case_number, level
    ) as signal_keys
from grouped
group by found_id, chart_id, indicator, unit, direction
