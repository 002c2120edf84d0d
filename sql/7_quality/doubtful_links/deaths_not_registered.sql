-- Candidates of a hospital whose deaths in hospital are missing from the deaths input, though other hospitals' are in
-- it. Its deaths after discharge will be missing as often, so each of its unmatched survivors may be one.
with hospitals as (
    select indicator, hospital, count(*) as deaths, count_if(has_link) as registered
    from linked_candidates
    where seeks_deaths and died
    group by all
),

beside_the_rest as (
    select
        *,
        (sum(registered) over peers - registered) / nullif(sum(deaths) over peers - deaths, 0) as usual_share
    from hospitals
    window peers as (partition by indicator)
)

select
    indicator,
    case_key,
    'deaths_not_registered' as kind,
    format(
        'may hide a death: only {:,} of {:,} deaths in this hospital match a registered one, against {:.0f}% elsewhere',
        registered::bigint, deaths, 100 * usual_share
    ) as fault
from beside_the_rest
inner join linked_candidates using (indicator, hospital)
where usual_share >= 0.8 and registered <= least(0.8 * usual_share * deaths, usual_share * deaths - 5) and not has_link
