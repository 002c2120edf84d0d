-- Shows whether a unit's difference from other units holds up when it is calculated in other ways. There is one row per
-- indicator, comparable unit and check, with the observed and expected events. A check is the result as published, a
-- sensitivity check (such as a simpler risk model), or a correction for a possible data problem.
select * exclude (variance) from checks_of_units
order by indicator, unit, check_name <> 'as_published', check_name
