-- Diagnoses that miss their episodes, which would make those patients look healthier than they are. Rows of episodes
-- that the extract leaves out do no harm.
select
    if(
        miswritten > 0,
        format(
            '{:,} rows of the diagnoses input have an episode_id that matches one only without {}: "{}" for "{}".',
            miswritten,
            if(ltrim(written, '0') = ltrim(meant, '0'), 'its leading zeros', 'its capitals, spaces or punctuation'),
            written, meant
        ),
        format('None of the {:,} rows of the diagnoses input has the episode_id of an episode.', diagnoses)
    ) || ' Export episode_id as text, written alike in both inputs.' as problem
from unlinked_rows
inner join input_counts on input = 'diagnoses'
where miswritten > 0 or (diagnoses > 0 and diagnoses = rows_sound)
