-- What alerts are compared on, by unit, day and principal code, for indicators with an alert. Transfers and short
-- stays count excluded episodes too, since leaving the cohort is how they bend a chart. Units with no alert are pooled,
-- under an empty unit. Palliative and symptom codes are compared where there are diagnosis groups.
with alerted as (
    select distinct indicator as chart, unit from found_alerts
),

charts as (
    select indicator as chart, base_indicator as indicator, diagnosis_group as own_group from chart_definitions
    semi join found_alerts using (indicator)
),

principal_groups as (
    select indicator, code as principal_code, diagnosis_group as code_group from grouped_codes
),

measured as (
    select
        indicator,
        code_group,
        candidates.unit,
        candidates.discharged,
        -- Among all diagnoses, a single code says little.
        if(code_group is null, principal_code, null) as whole_code,
        principal_code,
        transfer_out::integer as transferred,
        (candidates.discharged - admitted <= 1)::integer as short_stay,
        exact_expected,
        case when exact_expected is not null then coalesce(secondary_codes, 0) end as codes,
        case when exact_expected is not null then age end as age,
        case when scored_cases.diagnosis_group is not null then is_palliative::integer end as palliative,
        case when scored_cases.diagnosis_group is not null then starts_with(principal_code, 'R')::integer end as symptom
    from candidates
    left join scored_cases using (case_key, indicator)
    left join episode_coding using (episode_key)
    left join principal_groups using (indicator, principal_code)
    where indicator in (select indicator from charts)
),

on_charts as (
    select chart, measured.* replace (whole_code as principal_code)
    from measured
    inner join charts using (indicator)
    where own_group is null

    union all

    select chart, measured.*
    from measured
    inner join charts on measured.indicator = charts.indicator and code_group = own_group
)

select
    chart as indicator,
    alerted.unit,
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
    sum(short_stay)::integer as short_stays,
    count(palliative)::integer as in_groups,
    sum(palliative)::integer as palliative,
    sum(symptom)::integer as symptoms
from on_charts
left join alerted using (chart, unit)
group by all
