-- Each period's cases in up to ten groups of risk. A risk's group counts the deciles that lie below it, so one equal
-- to a cut falls in the lower group and ties stay together.
with cut as (
    select *, 10 * (sum(cases) over (whole order by risk) - cases) // sum(cases) over whole as cuts_below
    from risk_counts
    window whole as (partition by indicator, curve)
)

select
    indicator,
    period,
    refitted,
    dense_rank() over (partition by indicator, period, refitted order by cuts_below)::integer as risk_group,
    sum(cases)::bigint as cases,
    sum(events)::bigint as observed,
    sum(cases * risk::decimal(38, 12))::double as expected
from cut
group by indicator, period, refitted, cuts_below
