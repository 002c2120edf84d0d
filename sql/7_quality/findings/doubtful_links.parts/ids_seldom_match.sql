-- One row per case whose form of patient_id, hospital or run of months matches a third or fewer of the usual number of
-- other records, at any earlier or later time. No difference in care could cause that.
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
from changed_links
where measure in ('linked_ids', 'linked_id_forms') and is_within and (usual >= 30 or total <= usual / 10)
qualify row_number() over (partition by case_key order by evidence desc, measure asc, place asc, stretch asc) = 1
