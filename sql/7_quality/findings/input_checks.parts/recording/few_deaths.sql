-- One row per hospital and principal code (all codes, if the indicator names none) with so few deaths that they may not
-- be recorded. Overall or in one year, it has at most a tenth of the 10 or more deaths that patients of the same
-- diagnosis and age have at other hospitals.
select
    indicator,
    unit,
    level as subject,
    round(usual)::bigint as affected,
    format(
        'Of its {} {}, {:,} ended in death. At the rates of similar patients elsewhere, {:,.0f} would have.',
        what, period_words, total, usual
    ) as message,
    'Ask the hospital how its deaths are recorded.' as advice
-- This earlier step applies the tenth, which is set in recording_rules. `total` is the deaths, and `usual` is the
-- deaths at other hospitals' rates.
from recording_changes
where measure = 'deaths' and usual >= 10
-- `level` is a code (I50), or a code and a year (I50 2021). Name single years only if the whole period has no finding.
qualify length(level) = min(length(level)) over (partition by indicator, unit, what)
