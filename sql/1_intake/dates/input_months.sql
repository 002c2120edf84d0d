-- One row per month of the extract and input: the episodes with their deaths in hospital, and the death register.
-- `age` counts back from the extract's last month, and `days` is how many days the month's records should cover.
with listed as (
    select
        extract_months.*,
        date_diff('month', month, date_trunc('month', covered_to))::integer as age,
        least(last_day(month), covered_to) as last_covered
    from extract_months
    cross join extract_span
    where last_day(month) >= covered_from and (age >= 0 or (age = -1 and episodes > 0))
),

registered as (
    select date_trunc('month', died_on)::date as month, count(*) as records
    from death_rows
    cross join extract_span
    where fault is null and died_on <= covered_to
    group by all
)

select
    'episodes' as input,
    month,
    age,
    day(last_day(month)) as days,
    episodes::bigint as records,
    deaths::bigint as events
from listed

union all

select 'deaths' as input, month, age, day(last_covered) as days, coalesce(records, 0) as records, 0 as events
from listed
left join registered using (month)
where age >= 0
qualify count(registered.records) over (order by month) > 0
