-- One row per alert, with its `precedence` from 1, which decides the alert that leads a group or gives a unit its
-- verdict. Active alerts that no possible data problem explains come first. Among them a change comes before an excess,
-- and that before a long-standing difference. Ties go to the largest standardised difference, so that size alone puts
-- no alert first.
select
    alert_id,
    (row_number() over (
        order by
            state <> 'active', check_data_first, pattern is distinct from 'changed', kind <> 'excess',
            pattern <> 'long_standing', pattern = 'shared', provisional,
            -abs(observed - expected) / sqrt(expected + 1), alert_id
    ))::integer as precedence
from reviewed_alerts
