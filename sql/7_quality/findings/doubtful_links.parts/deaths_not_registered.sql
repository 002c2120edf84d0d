-- A fifth, and at least 5, of a hospital's own deaths are not in the deaths input, where the others' are; or as many of
-- a quarter's, where other quarters' are. Deaths after discharge will be missing as often, so each unmatched survivor
-- may be one.
-- Needs: patient_id.
with followed as (
    select indicator, case_key, hospital, died, has_link, date_trunc('quarter', discharged) as quarter_from
    from linked_candidates
    cross join follow_up_ends
    where seeks_deaths and discharged <= deaths_known_to
),

hospitals as (
    select
        indicator,
        hospital,
        count(*) as deaths,
        count_if(has_link) as registered,
        (sum(registered) over peers - registered) / nullif(sum(deaths) over peers - deaths, 0) as usual_share
    from followed
    where died
    group by indicator, hospital
    window peers as (partition by indicator)
    qualify usual_share >= 0.8 and registered <= least(0.8 * usual_share * deaths, usual_share * deaths - 5)
),

-- A fault can last for most quarters, so they are set against their upper quartile.
quarters as (
    select
        indicator,
        quarter_from,
        count(*) as deaths,
        count_if(has_link) as registered,
        quantile_cont(registered / deaths, 0.75) over (partition by indicator) as usual_share
    from followed
    anti join hospitals using (indicator, hospital)
    where died
    group by indicator, quarter_from
    qualify usual_share >= 0.8 and registered <= least(0.8 * usual_share * deaths, usual_share * deaths - 5)
),

all_quarters as (
    select indicator, min(quarter_from) as first_from, sum(deaths) as deaths, sum(registered) as registered
    from quarters
    group by indicator
)

select
    indicator,
    case_key,
    format(
        'may hide a death: only {:,} of {:,} deaths in this hospital match a registered one, against {:.0f}% elsewhere',
        registered::bigint, deaths, 100 * usual_share
    ) as fault,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from hospitals
inner join followed using (indicator, hospital)
where not has_link

union all

select
    indicator,
    case_key,
    format(
        'may hide a death: in some months from {} on, only {:,} of {:,} deaths in any hospital match a registered one',
        strftime(first_from, '%B %Y'), registered::bigint, deaths::bigint
    ) as fault,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from all_quarters
inner join followed using (indicator)
semi join quarters using (indicator, quarter_from)
where not has_link
