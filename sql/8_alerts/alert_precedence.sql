-- The order in which alerts speak for their unit, from 1. Those that still stand and that no data problem explains come
-- first, and among them a change, then an excess, and then a long-standing difference. The clearest breaks a tie, so
-- that size alone puts none first.
select
    alert_id,
    (row_number() over (
        order by
            state <> 'active', check_data_first, pattern is distinct from 'changed', kind <> 'excess',
            pattern <> 'long_standing', pattern = 'shared', provisional,
            -abs(observed - expected) / sqrt(expected + 1), alert_id
    ))::integer as precedence
from reviewed_alerts
