-- Dates that carry only a month, where an outcome counts days. In some year a quarter of them, and ten or more, fall on
-- one day of the month in three months or more. Or in two months, ten or more dates of death each do, and no others.
-- Empty unless an indicator uses: outcome.death_within or outcome.readmission or outcome.long_stay.
with counting as (
    select indicator, outcome.kind from outcome_definitions
    anti join variations using (indicator)
    where outcome.kind in ('death_within', 'readmission', 'long_stay')
),

days as (
    select 'died_on in the deaths input' as dates, died_on as day, count(*) as records
    from death_rows
    where fault is null and (select bool_or(kind <> 'long_stay') from counting)
    group by died_on

    union all

    select 'discharged' as dates, discharged as day, episodes as records from hospital_days

    union all

    select 'admitted' as dates, admitted as day, count(*) as records from episodes
    where admitted is not null
    group by admitted
),

months as (
    select
        dates,
        day,
        if(day = last_day(day), 'the last day', 'day ' || day(day)) as heap,
        sum(records) as records,
        count(*) over (partition by dates, last_day(day)) = 1 and sum(records) >= 10 as is_only_day,
        sum(sum(records)) over (partition by dates, year(day)) as all_records
    from days
    group by dates, day
),

heaps as (
    select dates, year(day) as in_year, heap, all_records, sum(records) as heaped
    from months
    group by dates, in_year, heap, all_records
    having
        (count(*) >= 3 and heaped >= greatest(10, all_records / 4))
        or (count_if(is_only_day) >= 2 and starts_with(dates, 'died_on'))
)

select
    format(
        '{}: {:,} of the {:,} dates of {} are {} of a month, so they seem to carry only a month. {} counts days, '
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
