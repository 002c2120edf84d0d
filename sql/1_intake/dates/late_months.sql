-- The extract's last months, for as far back as each has under 85% of the episodes a day that the median of the six
-- before it had, beyond chance. Their records are taken to be still arriving, unless `complete_to` says otherwise.
with judged as (
    select
        extract_months.*,
        day(last_day(month)) as days,
        days * median(episodes / day(last_day(month))) over (order by month rows between 6 preceding and 1 preceding)
            as usual,
        episodes < least(0.85 * usual, usual - 3 * sqrt(usual))
        and (last_day(month) <= episodes_complete_to) is not true as is_low
    from extract_months
    cross join extract_span
    cross join settings
    where month <= covered_to or (month <= covered_to + interval 1 month and episodes > 0)
)

select month, episodes, usual from judged
qualify bool_and(is_low is true) over (order by month desc)
