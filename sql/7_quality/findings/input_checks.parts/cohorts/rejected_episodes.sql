-- One finding per indicator and unit whose rejected rows with the indicator's diagnosis number at least 5, and 2% of
-- its cases.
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
        'The records of {:,} of its stays could not be read, and are left out. Its results are based on {:,} others.',
        episodes, coalesce(cases, 0)
    ) as message,
    'The table rejected_rows lists them.' as advice
from rejected
left join unit_sizes using (indicator, unit)
where unit is not null and episodes >= greatest(5, cases / 50)
