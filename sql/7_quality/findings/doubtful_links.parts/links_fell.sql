-- One row per case with no event, in months when deaths after discharge are at most half as common as in other months,
-- at one hospital or at all, while deaths in hospital are unchanged. A change in care would affect both.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    case_key,
    format(
        'may have been followed by a death that was missed. Of the patients who left {} {}, {:,} are known to have '
        || 'died after discharge, when about {:,.0f} would be usual',
        place, period_words, total, usual
    ) as fault,
    advice,
    is_everywhere
from changed_links
anti join events using (case_key)
where measure = 'deaths_after_discharge' and is_within
qualify
    count(distinct level) over (partition by case_key) = 2
    and row_number() over (partition by case_key order by level, place) = 1
