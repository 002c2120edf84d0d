-- One row per case whose death may have been missed because the link to the death records broke. The case has no event,
-- and is in months when deaths after discharge are at most half as common as in other months, at one hospital or at
-- all. They must also have halved relative to deaths in hospital, since a change in care would affect both.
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
-- Each row pairs a stay with a fall that recording_changes found, by the thresholds in recording_rules. `total` is the
-- deaths after discharge, and `is_within` says that the stay ended in the affected months.
from changed_links
anti join events using (case_key)
where measure = 'deaths_after_discharge' and is_within
qualify
    -- The fall must show at both levels: 'per case' and 'per death in hospital'. The sentence uses the first.
    count(distinct level) over (partition by case_key) = 2
    and row_number() over (partition by case_key order by level, place) = 1
