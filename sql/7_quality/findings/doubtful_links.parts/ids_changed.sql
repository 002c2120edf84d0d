-- On the first of some month, at one hospital or at all, patients stop being known again: a third or fewer of the usual
-- 30 or more come back within 90 days across it. The usual number is that of the months on either side.
-- New identifiers do that, as when a pseudonym's key is changed.
-- Needs: outcome.readmission or cohort.first_in_years.
with stays as (
    select hospital, discharged, lead(discharged) over (partition by patient_id order by discharged) as next_discharged
    from episodes
    where patient_id is not null
),

starts as (
    select
        hospital,
        grouping(hospital) = 1 as is_all,
        (date_trunc('month', discharged) + interval 1 month)::date as month,
        count(*) as episodes,
        count_if(next_discharged between last_day(discharged) + 1 and discharged + 90) as crossing
    from stays
    group by month, rollup (hospital)
),

breaks as (
    select
        starts.*,
        episodes * least(
            median(crossing / episodes) over (in_order rows between 4 preceding and 1 preceding),
            median(crossing / episodes) over (in_order rows between 1 following and 4 following)
        ) as usual
    from starts
    cross join extract_span
    where month + 60 <= covered_to
    window in_order as (partition by is_all, hospital order by month)
    qualify usual >= 30 and crossing <= usual / 3
)

select
    indicator,
    case_key,
    format(
        'may have missed a stay: of the patients who left {} in the month before {}, {:,} are seen again within 90 '
        || 'days, where {:,.0f} would be usual',
        if(is_all, 'any hospital', 'this hospital'), strftime(month, '%B %Y'), crossing::bigint, usual
    ) as fault,
    'Check that patient_id is written alike in every input, hospital and year.' as advice
from linked_candidates
inner join outcome_definitions using (indicator)
inner join cohort_definitions using (indicator)
inner join breaks on is_all or linked_candidates.hospital = breaks.hospital
where
    (outcome.kind = 'readmission' and discharged between month - outcome.days and month - 1)
    or discharged between month and month + to_years(coalesce(cohort.first_in_years, 0)) - interval 1 day
qualify row_number() over (partition by case_key order by is_all desc, month asc) = 1
