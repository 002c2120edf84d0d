-- One row per hospital that records under a third as many secondary diagnoses per stay as the others, which lowers its
-- expected deaths.
select
    unit,
    cases::bigint as affected,
    format(
        'It recorded {:.2f} secondary diagnoses per stay {}, against {:.2f} elsewhere. Its patients look healthier '
        || 'than they are.',
        rate, period_words, rest_rate
    ) as message,
    'Ask the hospital whether every secondary diagnosis is coded and sent.' as advice
-- This earlier step applies the third, which is set in recording_rules. `rate` is the hospital's secondary diagnoses
-- per stay (`coding_depth`) over the `whole` period, and `rest_rate` is that of the other hospitals.
from recording_changes
where measure = 'coding_depth' and stretch = 'whole'
-- Several indicators may show the difference, so keep the clearest.
qualify row_number() over (partition by unit order by evidence desc, indicator asc) = 1
