-- One row per indicator, comparable unit and check, as published: its comparison with other units under each
-- sensitivity check, and corrected for each possible data problem. It shows whether an excess is robust.
select * exclude (variance) from checks_of_units
order by indicator, unit, check_name <> 'as_published', check_name
