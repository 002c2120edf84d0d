-- For one principal code (all, if the indicator names none), overall or in one year, a hospital has at most a tenth of
-- the 10 or more deaths that patients of the same diagnosis and age have at other hospitals.
select
    indicator,
    unit,
    level as subject,
    round(usual)::bigint as affected,
    format(
        'Of its {} {}, {:,} ended in death. Patients like these at other hospitals would give {:,.0f}.',
        what, period_words, total, usual
    ) as message,
    'Ask it how its deaths are recorded.' as advice
from recording_changes
where measure = 'deaths' and usual >= 10
-- A single year is named only where the whole period passes.
qualify length(level) = min(length(level)) over (partition by indicator, unit, what)
