-- A hospital records under a third as many secondary diagnoses per episode as the others.
select
    unit,
    cases::bigint as affected,
    format(
        'It records {:.2f} secondary diagnoses per stay {}, against {:.2f} elsewhere. Its patients will look healthier '
        || 'than they are.',
        rate, period_words, rest_rate
    ) as message,
    'Ask it whether every secondary diagnosis is coded and sent.' as advice
from recording_changes
where measure = 'coding_depth' and stretch = 'whole'
qualify row_number() over (partition by unit order by evidence desc, indicator asc) = 1
