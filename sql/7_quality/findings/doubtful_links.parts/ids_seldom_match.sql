-- One form of patient_id, or a hospital, or a stretch of months, finds a third or fewer of the usual links, at any time
-- after or before. No difference in care does that.
-- Needs: patient_id.
select
    indicator,
    case_key,
    format(
        'may have missed an event: of {:,} {} {}, {:,} matched {}, where {:,.0f} would be usual',
        cases::bigint, if(measure = 'linked_ids', 'at ' || place, 'with a patient_id of the form ' || id_form),
        period_words, total, if(seeks_deaths, 'a registered death', 'another stay'), usual
    ) as fault,
    advice,
    is_everywhere
from changed_links
where measure in ('linked_ids', 'linked_id_forms') and is_within and (usual >= 30 or total <= usual / 10)
qualify row_number() over (partition by case_key order by evidence desc, measure asc, place asc, stretch asc) = 1
