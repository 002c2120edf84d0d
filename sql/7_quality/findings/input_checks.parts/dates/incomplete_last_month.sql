-- The last month has under 75% of the median of the six before, beyond chance.
with ending as (
    select *, median(episodes) over (order by month rows between 6 preceding and 1 preceding) as usual
    from extract_months
    qualify month = max(month) over ()
)

select
    episodes::bigint as affected,
    format(
        'The last month, {}, has {:,} episodes against a usual {:,}. Its results may change.',
        strftime(month, '%Y-%m'), episodes::bigint, usual::bigint
    ) as message,
    'If records are still arriving, set monitor.provisional_months.' as advice
from ending
where episodes < 0.75 * usual and episodes < usual - 3 * sqrt(usual)
