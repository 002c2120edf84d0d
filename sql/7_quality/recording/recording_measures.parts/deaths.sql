-- Monthly counts that can reveal a hospital that does not record its deaths. A row has a hospital's deaths (`total`)
-- and expected deaths (`cases`) for one indicator, month and principal code. The expected deaths are at the rates of
-- similar patients in all hospitals. A later step, recording_changes, looks for a very low total / cases.
with supplied as (
    -- The column that holds each case's risk, for indicators whose risks are supplied with the data.
    select indicator, column_name from used_columns
    where kind = 'risk'
),

stratified_cases as materialized (
    select
        indicator,
        coalesce(hospital, unit) as unit,
        date_trunc('month', discharged)::date as month,
        -- If the indicator does not select by diagnosis, all its codes are counted together.
        case when cohort.principal_diagnosis is not null then left(principal_code, 3) end as named_code,
        -- Similar patients (a stratum) share a principal code, a decade of age and, roughly, any supplied risk.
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
    select stratum, avg(observed)::decimal(18, 15) as rate from stratified_cases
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
    from stratified_cases
    inner join rates using (stratum)
    group by all
)

select
    * exclude (named_code),
    'died' as column_name,
    -- Each row is given twice, as in I50 and I50 2021, so that both the whole period and each year are tested.
    unnest([named_code, concat_ws(' ', named_code, year(month))]) as level,
    coalesce('cases coded ' || named_code, 'cases') as what
from counted
