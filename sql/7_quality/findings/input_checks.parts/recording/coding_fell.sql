-- One row per hospital that has come to record at least 30% fewer secondary diagnoses per stay, which lowers its
-- expected deaths.
select
    unit,
    cases::bigint as affected,
    format(
        'It recorded far fewer secondary diagnoses {} (an average of {:.2f} per stay, against {:.2f} before), so its '
        || 'patients look healthier than they are.',
        period_words, rate, rest_rate
    ) as message,
    strftime(from_date, 'Ask the hospital what changed in its coding in %B %Y.') as advice
-- This earlier step applies the 30%, which is set in recording_rules. `rate` is the secondary diagnoses per stay
-- (`coding_depth`) since the change, and `rest_rate` is the same before it.
from recording_changes
where measure = 'coding_depth' and stretch = 'since' and direction < 0 and unit is not null
-- Several indicators may show the fall, so keep the clearest.
qualify row_number() over (partition by unit order by evidence desc, indicator asc) = 1
