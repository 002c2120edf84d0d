-- One form of id, at one hospital or all, or one hospital's half year, finds at most a tenth of the usual 10 or more
-- links, or a third of 30 or more, at any time after or before. No difference in care does that.
-- Needs: patient_id.
with groupings as (
    select
        indicator,
        case_key,
        seeks_deaths,
        has_link,
        year(discharged) || if(month(discharged) <= 6, ', first half', ', second half') as half_year,
        'with an identifier of the form ' || id_form as form_words,
        unnest([  -- noqa: AL03
            { 'compared_within': 'forms', 'hospital': null, 'words': form_words },
            { 'compared_within': 'hospitals', 'hospital': hospital, 'words': form_words },
            { 'compared_within': half_year, 'hospital': hospital, 'words': 'in ' || half_year }
        ], recursive := true)
    from linked_candidates
    anti join shared_patient_ids using (patient_id)
),

totals as (
    select indicator, compared_within, hospital, words, count(*) as episodes, count_if(has_link) as links
    from groupings
    group by all
),

beside_the_rest as (
    select
        *,
        sum(links) over peers - links as other_links,
        episodes * other_links / nullif(sum(episodes) over peers - episodes, 0) as usual_links
    from totals
    window peers as (partition by indicator, compared_within)
),

seldom as (
    select * from beside_the_rest
    where
        (least(usual_links, other_links) >= 10 and links <= usual_links / 10)
        or (least(usual_links, other_links) >= 30 and links <= usual_links / 3)
)

select
    groupings.indicator,
    case_key,
    format(
        'may have missed an event: of {:,} {}, {:,} matched {}, where {:,.0f} would be usual',
        episodes, groupings.words, links::bigint, if(seeks_deaths, 'a registered death', 'another stay'), usual_links
    ) as fault,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from groupings
inner join seldom
    on
        groupings.indicator = seldom.indicator
        and groupings.compared_within = seldom.compared_within
        and groupings.words = seldom.words
        and groupings.hospital is not distinct from seldom.hospital
qualify row_number() over (partition by case_key order by episodes desc, groupings.compared_within asc) = 1
