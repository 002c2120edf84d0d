-- Dates that carry only a month, where an outcome counts days. In some year a quarter of them, and ten or more, fall on
-- the first, the fifteenth or the last day of three months or more.
-- Needs: outcome.death_within or outcome.readmission or outcome.long_stay.
with counting as (
    select indicator, outcome.kind from outcome_definitions
    anti join variations using (indicator)
    where outcome.kind in ('death_within', 'readmission', 'long_stay')
),

days as (
    select 'died_on in the deaths input' as dates, died_on as day, count(*) as records
    from death_rows
    where fault is null and exists (
        select 1 from counting
        where kind <> 'long_stay'
    )
    group by died_on

    union all

    select 'discharged' as dates, discharged as day, episodes as records from hospital_days

    union all

    select 'admitted' as dates, admitted as day, count(*) as records from episodes
    where admitted is not null
    group by admitted
),

heaps as (
    select
        dates,
        year(day) as in_year,
        case when day(day) = 1 then 'first' when day(day) = 15 then 'fifteenth' when day = last_day(day) then 'last' end
            as heap,
        sum(records) as heaped,
        sum(sum(records)) over (partition by dates, in_year) as all_records
    from days
    group by dates, in_year, heap
    qualify heap is not null and count(distinct day) >= 3 and heaped >= greatest(10, all_records / 4)
)

select format(
    '{}: {:,} of the {:,} dates of {} are the {} day of a month, so they seem to carry only a month. {} counts days, '
    || 'and would count them wrongly. Supply whole dates, or choose an outcome that needs none.',
    dates,
    arg_min(heaped, in_year)::bigint,
    arg_min(all_records, in_year)::bigint,
    min(in_year),
    arg_min(heap, in_year),
    (select min(indicator) from counting)
) as problem
from heaps
group by dates
