-- One row per indicator: its baseline and monitored period, with the dates that definitions leave open filled in.
with started as (
    select
        *,
        coalesce(
            greatest(monitor_from, date_trunc('month', covered_from) + to_months(rolling_months)),
            baseline_to + 1,
            first_discharged
        )::date as starts,
        least(monitor_to, last_discharged) as ends
    from period_definitions
    cross join extract_span
)

select
    indicator,
    baseline_to is not null or rolling_months is not null as has_baseline,
    coalesce(
        baseline_from, date_trunc('month', starts) - to_months(rolling_months), first_discharged
    )::date as baseline_from,
    coalesce(
        baseline_to, case when rolling_months is not null then date_trunc('month', starts)::date - 1 end, ends
    ) as baseline_to,
    rolling_months,
    starts as monitor_from,
    ends as monitor_to,
    least(
        (
            select min(month) from late_months
            where input = 'episodes'
        ),
        (date_trunc('month', covered_to) - to_months(nullif(provisional_months, 0) - 1))::date
    ) as provisional_from
from started
