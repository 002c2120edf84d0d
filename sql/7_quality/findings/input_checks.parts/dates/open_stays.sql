-- One finding if a day near the end of the extract has far too many discharges, as when that date is given to every
-- patient who is still in hospital.
select
    sum(episodes)::bigint as affected,
    format(
        '{:,} stays are recorded as ending on {}, far more than on a normal day. Those patients may still be '
        || 'in hospital, so that day is left out.',
        affected, strftime(census_day, '%-d %B %Y')
    ) as message,
    'Leave out stays that have not ended, or date them 9999-12-31.' as advice
-- This earlier step finds such days (`census_day`), and has a row per day and hospital.
from census_days
group by census_day
