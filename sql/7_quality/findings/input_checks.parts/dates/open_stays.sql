-- One of the last days has far too many discharges, as when it is given to every patient who is still in hospital.
select
    sum(episodes)::bigint as affected,
    format(
        '{:,} episodes end on {}: far more than a day has. Those patients may still be '
        || 'in hospital, so that day is held back.',
        affected, census_day
    ) as message,
    'Leave out stays that have not ended, or date them 9999-12-31.' as advice
from census_days
group by census_day
