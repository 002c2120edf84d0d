-- One row per case whose patient_id is probably faulty, because it is among stays that seldom match any other record.
-- Those stays share a hospital, a run of months or a form of identifier, and have a third or fewer of the usual number
-- of matches, at any earlier or later time. No difference in care could cause that.
-- Empty unless an indicator uses: patient_id.
select
    indicator,
    case_key,
    format(
        'may not be matched to the patient''s other records. Of {:,} stays {} {}, {:,} matched {}, when about {:,.0f} '
        || 'would be usual',
        cases::bigint, if(measure = 'linked_ids', 'at ' || place, 'with a patient identifier written like ' || id_form),
        period_words, total, if(seeks_deaths, 'a registered death', 'another stay'), usual
    ) as fault,
    advice,
    is_everywhere
-- Each row pairs a stay with a shortfall that recording_changes found, by the thresholds in recording_rules. `total` of
-- its `cases` stays matched, and `is_within` says that this stay ended in the affected months.
from changed_links
-- Where fewer than 30 matches would be usual, the shortfall must be more extreme: a tenth of the usual or less.
where measure in ('linked_ids', 'linked_id_forms') and is_within and (usual >= 30 or total <= usual / 10)
-- If several shortfalls affect a case, name the clearest.
qualify row_number() over (partition by case_key order by evidence desc, measure asc, place asc, stretch asc) = 1
