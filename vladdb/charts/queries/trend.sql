-- Each unit's quarters and rolling years, in order. A year is drawn if the unit had cases in three of its months, and
-- in the last. A new `stretch` of the line begins after two months with no cases.
-- The funnel's figure stands alone if it covers fewer months than the year before it.
with spans as (
    select unit_trends.*, span = 'year' and funnel.unit is not null as is_ranked
    from unit_trends
    left join funnel using (indicator, unit, from_date, to_date)
    where indicator = $indicator
),

drawn as (
    select
        *,
        date_diff('month', lag(to_date) over in_order, to_date) > 2
        or from_date > lag(from_date) over in_order + interval 2 months as follows_gap
    from spans
    where
        span = 'quarter'
        or is_ranked
        or (
            months >= 3
            and (unit, date_trunc('month', to_date)::date) in (
                select (unit, month) from monthly_outcomes
                where indicator = $indicator
            )
        )
    window in_order as (partition by unit, span order by to_date)
)

select
    drawn.*,
    name,
    if(span = 'year', to_date, from_date + (to_date - from_date)::integer // 2) as day,
    count(*) filter (where follows_gap) over (partition by unit, span order by to_date) as stretch
from drawn
inner join units using (indicator, unit)
order by unit, span, to_date
