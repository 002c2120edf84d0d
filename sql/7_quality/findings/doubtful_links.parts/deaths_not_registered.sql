-- One row per case with no death record, at a hospital or in months where many deaths in hospital are missing from the
-- deaths input, although four in five are found otherwise. Deaths after discharge are probably missing as often.
-- Empty unless an indicator uses: outcome.death_within.
select
    indicator,
    case_key,
    -- `cases` is the deaths in hospital in the affected months, and `total` is those that the deaths input lacks.
    -- `rest_rate` is the share that it lacks in other months, or at other hospitals.
    format(
        'may have been followed by a death that was missed. Of {:,} deaths in {} {}, the death records include only '
        || '{:,}, when they usually include {:.0f}%',
        cases::bigint, place, period_words, (cases - total)::bigint, 100 - 100 * rest_rate
    ) as fault,
    advice,
    is_everywhere
-- Each row pairs a stay with a change in linkage that recording_changes found. `is_within` says that the stay ended in
-- the affected months, and `has_link` that its patient has a death record.
from changed_links
where measure = 'unregistered_deaths' and rest_rate <= 0.2 and is_within and not has_link
-- If several changes affect a case, name the clearest.
qualify row_number() over (partition by case_key order by evidence desc, place asc, stretch asc) = 1
