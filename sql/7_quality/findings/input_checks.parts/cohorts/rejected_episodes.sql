-- 5 or more of a unit's rejected rows, and 2% of its cases, have an indicator's diagnosis.
with rejected as (
    select indicator, unit, count(*) as episodes
    from left_out_episodes
    where doubt = 'rejected'
    group by all
)

select
    indicator,
    unit,
    episodes as affected,
    format(
        '{:,} of its episodes that may be cases could not be read, against {:,} cases.', episodes, coalesce(cases, 0)
    ) as message,
    'The table rejected_rows lists them.' as advice
from rejected
left join unit_sizes using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)
