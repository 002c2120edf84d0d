-- From or until some month, at one hospital or at all, deaths after discharge are at most half as common as in the
-- other months, by five standard errors, and deaths in hospital have not moved with them. Care would move both.
-- Needs: outcome.death_within.
with followed as (
    select
        indicator,
        case_key,
        hospital,
        date_trunc('month', discharged)::date as month,
        died is true as died,
        died is not true and observed is true as died_after
    from linked_candidates
    inner join outcomes using (indicator, case_key)
    where seeks_deaths and follow_up_start <= last_follow_up_start
),

months as (
    select
        indicator,
        hospital,
        grouping(hospital) = 1 as is_all,
        month,
        count(*) as month_cases,
        count_if(died) as month_inside,
        count_if(died_after) as month_outside
    from followed
    group by indicator, month, rollup (hospital)
),

-- Each month ends one stretch and begins another.
stretches as (
    select
        indicator,
        hospital,
        is_all,
        month,
        is_later,
        sum(month_cases) over so_far as cases,
        sum(month_inside) over so_far as inside,
        sum(month_outside) over so_far as outside,
        sum(month_cases) over whole - cases as other_cases,
        sum(month_inside) over whole - inside as other_inside,
        sum(month_outside) over whole - outside as other_outside
    from months
    cross join unnest([true, false]) as either (is_later)
    window
        whole as (partition by indicator, is_all, hospital, is_later),
        so_far as (whole order by if(is_later, -1, 1) * epoch(month))
),

fallen as (
    select
        *,
        case when inside + other_inside > 0 then (inside + 0.5) / (other_inside + 0.5) end as as_in_hospital,
        other_outside * least(cases / other_cases, as_in_hospital) as usual,
        (outside + other_outside) * usual / (usual + other_outside) as if_alike,
        (if_alike - outside) / sqrt(if_alike * other_outside / (usual + other_outside)) as z
    from stretches
    where other_cases > 0 and other_outside > 0
),

clearest as (
    select * from fallen
    where outside <= usual / 2 and z >= 5
    qualify row_number() over (partition by indicator, is_all, hospital order by z desc, month asc) = 1
)

select
    followed.indicator,
    case_key,
    format(
        'may hide a death: {} {}, {:,} patients of {} are known to have died after discharge, where {:,.0f} would '
        || 'be usual',
        if(is_later, 'from', 'up to'), strftime(clearest.month, '%B %Y'), outside::bigint,
        if(is_all, 'all hospitals', 'this hospital'), usual
    ) as fault,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from followed
inner join clearest on followed.indicator = clearest.indicator
where
    (is_all or followed.hospital = clearest.hospital)
    and if(is_later, followed.month >= clearest.month, followed.month <= clearest.month)
    and not (died or died_after)
qualify row_number() over (partition by case_key order by is_all desc) = 1
