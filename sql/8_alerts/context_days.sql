-- What alerts are compared on, by unit, day and principal code, for indicators with an alert. Transfers and short
-- stays count excluded episodes too, since leaving the cohort is how they bend a chart. Units with no alert are pooled,
-- under an empty unit.
with alerted as (
    select distinct indicator, unit from found_alerts
),

measured as (
    select
        indicator,
        alerted.unit,
        candidates.discharged,
        principal_code,
        transfer_out::integer as transferred,
        (candidates.discharged - admitted <= 1)::integer as short_stay,
        exact_expected,
        case when exact_expected is not null then coalesce(secondary_codes, 0) end as codes,
        case when exact_expected is not null then age end as age
    from candidates
    left join alerted using (indicator, unit)
    left join scored_cases using (case_key, indicator)
    left join episode_coding using (episode_key)
    where indicator in (select indicator from found_alerts)
)

select
    indicator,
    unit,
    discharged,
    principal_code,
    count(exact_expected)::integer as cases,
    sum(codes)::integer as codes,
    sum(codes * codes)::bigint as codes_squared,
    sum(exact_expected) as risk,
    sum((exact_expected::double ^ 2)::decimal(18, 9)) as risk_squared,
    count(age)::integer as with_age,
    sum(age)::integer as years,
    sum(age * age)::bigint as years_squared,
    count(transferred)::integer as with_transfer,
    sum(transferred)::integer as transfers,
    count(short_stay)::integer as with_stay,
    sum(short_stay)::integer as short_stays
from measured
group by all
