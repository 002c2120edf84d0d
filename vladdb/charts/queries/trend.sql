-- Each unit's quarters and rolling years, in order. A new `stretch` of its line begins after a gap. A year that rests
-- on under three months is not drawn.
with spans as (
    select *, date_diff('month', lag(to_date) over in_order, to_date) > 1 as follows_gap
    from unit_trends
    where indicator = $indicator and (span = 'quarter' or months >= 3)
    window in_order as (partition by unit, span order by to_date)
)

select
    spans.*,
    name,
    if(span = 'year', to_date, from_date + (to_date - from_date)::integer // 2) as day,
    count(*) filter (where follows_gap) over (partition by unit, span order by to_date) as stretch
from spans
inner join units using (indicator, unit)
order by unit, span, to_date
