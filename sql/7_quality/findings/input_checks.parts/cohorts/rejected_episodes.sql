-- One finding per indicator and unit that loses many stays because their rows could not be read, which can bias its
-- results. The rejected rows with the indicator's diagnosis must number at least 5, and 2% of the unit's cases.
with rejected as (
    select indicator, unit, count(*) as episodes
    from left_out_episodes
    where doubt = 'rejected' -- `doubt` is the reason why the stay was left out.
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
