-- Does a unit's excess survive its objections? One row per comparable unit and check: see checks_of_units.
select * exclude (variance) from checks_of_units
order by indicator, unit, check_name <> 'as_published', check_name
