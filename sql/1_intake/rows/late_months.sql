-- The extract's last months, for as far back as each has under 75% of the median of the six before it, beyond chance.
-- Their records are taken to be still arriving. Deaths and survivors seldom arrive at the same pace.
with judged as (
    select
        extract_months.*,
        median(episodes) over (order by month rows between 6 preceding and 1 preceding) as usual,
        episodes < least(0.75 * usual, usual - 3 * sqrt(usual)) as is_low
    from extract_months
    cross join extract_span
    where month <= covered_to or (month <= covered_to + interval 1 month and episodes > 0)
)

select month, episodes, usual from judged
qualify bool_and(is_low is true) over (order by month desc)
