-- Monthly counts that can reveal a hospital that does not record its deaths. There is one row per indicator, hospital
-- (`unit`), month and `level`, which is a principal code (or all codes, if the indicator names none). Each row is given
-- again with the year in its level, so that single years are tested too. `total` is the deaths. `cases` is the deaths
-- expected from patients of the same principal code and decade of age at all hospitals. Where risks are supplied with
-- the data, those patients must have a similar risk too. recording_changes looks for a very low total / cases.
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
        -- A stratum is a set of similar patients, whose death rate is taken over all hospitals.
        hash(indicator, left(principal_code, 3), age // 10, round(ln(nullif(numbers[column_name], 0)))) as stratum,
        observed
    from cases
    inner join cohort_definitions using (indicator)
    left join supplied using (indicator)
    -- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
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
