-- Since some month, a hospital records at least 30% fewer secondary diagnoses per episode.
select
    unit,
    cases::bigint as affected,
    format(
        'It has recorded far fewer secondary diagnoses {} ({:.2f} per stay, against {:.2f} before), so its patients '
        || 'look healthier than they are.',
        period_words, rate, rest_rate
    ) as message,
    'Ask it what changed in its coding then.' as advice
from recording_changes
where measure = 'coding_depth' and stretch = 'since' and direction < 0 and unit is not null
qualify row_number() over (partition by unit order by evidence desc, indicator asc) = 1
