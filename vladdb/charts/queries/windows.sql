-- The stretches to shade: a unit's review windows in one direction, joined where they overlap.
with crossings as (
    select distinct indicator, unit, direction, review_from_case, case_number
    from signals
    where indicator = $indicator and ($units::varchar[] is null or unit in (select unnest($units::varchar[])))
),

windows as (
    select *, coalesce(review_from_case > max(case_number) over earlier, true) as opens
    from crossings
    window earlier as (
        partition by unit, direction order by review_from_case, case_number
        rows between unbounded preceding and 1 preceding
    )
),

numbered as (
    select *, sum(opens::integer) over (partition by unit, direction order by review_from_case, case_number) as stretch
    from windows
),

stretches as (
    select indicator, unit, direction, min(review_from_case) as from_case, max(case_number) as to_case
    from numbered
    group by indicator, unit, direction, stretch
)

select
    stretches.unit,
    direction,
    from_case,
    to_case,
    min(discharged)::varchar as from_date,
    max(discharged)::varchar as to_date
from stretches
inner join vlad using (indicator, unit)
where case_number between from_case and to_case
group by all
order by stretches.unit, from_case, direction
