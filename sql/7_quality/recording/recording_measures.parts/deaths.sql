-- One row per indicator, hospital, month and series, with its deaths (`total`) and the deaths that patients of the same
-- principal code and decade of age have at all hospitals (`cases`). It finds a hospital that does not record its
-- deaths. There is a series for each code, or one for all if the indicator names none, and the same again for each
-- year. Where risks are supplied with the data, the patients must have a similar risk too.
with supplied as (
    select indicator, column_name from used_columns
    where kind = 'risk'
),

dying as materialized (
    select
        indicator,
        coalesce(hospital, unit) as unit,
        date_trunc('month', discharged)::date as month,
        case when cohort.principal_diagnosis is not null then left(principal_code, 3) end as named_code,
        hash(indicator, left(principal_code, 3), age // 10, round(ln(nullif(numbers[column_name], 0)))) as stratum,
        observed
    from cases
    inner join cohort_definitions using (indicator)
    left join supplied using (indicator)
    anti join variations using (indicator)
    semi join outcome_descriptions on cases.indicator = outcome_descriptions.indicator and event_name = 'deaths'
    where coalesce(hospital, unit) is not null
),

rates as (
    select stratum, avg(observed)::decimal(18, 15) as rate from dying
    group by stratum
),

counted as (
    select
        indicator,
        unit,
        month,
        named_code,
        sum(rate) as cases,
        sum(observed) as total
    from dying
    inner join rates using (stratum)
    group by all
)

select
    * exclude (named_code),
    'died' as column_name,
    unnest([named_code, concat_ws(' ', named_code, year(month))]) as level,
    coalesce('cases coded ' || named_code, 'cases') as what
from counted
