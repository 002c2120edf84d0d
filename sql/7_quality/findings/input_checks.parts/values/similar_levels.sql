-- Levels of a categorical term differ only by case.
select
    indicator,
    count(*) as affected,
    format(
        'The levels "{}" of {} differ only by case, and each gets its own risk. If they are one, spell it one way.',
        string_agg(level, '" and "' order by level), variable
    ) as note
from risk_terms
where kind = 'category' and entries > 0
group by indicator, variable, lower(level)
having count(*) > 1
