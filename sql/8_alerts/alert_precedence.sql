-- Ranks all alerts by importance, to choose the one that leads a group of linked alerts or gives a unit its verdict.
-- There is one row per alert, and `precedence` 1 is the most important.
select
    alert_id,
    (row_number() over (
        order by
            -- False sorts first, so active alerts lead, and then those that no possible data problem explains. Next, a
            -- change from the unit's own baseline comes before an excess over other units, and that before a
            -- long-standing difference. A change that all units share comes last. Then alerts in complete months lead.
            state <> 'active', check_data_first, pattern is distinct from 'changed', kind <> 'excess',
            pattern <> 'long_standing', pattern = 'shared', provisional,
            -- Ties go to the largest standardised difference. Adding 1 keeps a tiny expected count from inflating it.
            -abs(observed - expected) / sqrt(expected + 1), alert_id
    ))::integer as precedence
from reviewed_alerts
