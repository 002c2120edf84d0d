-- From or until some month, at one hospital or at all, deaths after discharge are at most half as common as in the
-- other months, and deaths in hospital have not moved with them. Care would move both.
-- Needs: outcome.death_within.
select
    indicator,
    case_key,
    format(
        'may hide a death: {}, {:,} patients of {} are known to have died after discharge, where {:,.0f} would be '
        || 'usual',
        period_words, total, place, usual
    ) as fault,
    advice,
    is_everywhere
from changed_links
anti join events using (case_key)
where measure = 'deaths_after_discharge' and is_within
qualify
    count(distinct level) over (partition by case_key) = 2
    and row_number() over (partition by case_key order by level, place) = 1
