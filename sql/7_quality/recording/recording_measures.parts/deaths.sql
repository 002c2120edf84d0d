-- Deaths, out of those that patients of the same principal code and decade of age have at all hospitals. There is a
-- series for each code, or one for all if the indicator names none, and the same again for each year.
with dying as not materialized (
    select
        indicator,
        coalesce(hospital, unit) as unit,
        date_trunc('month', discharged)::date as month,
        left(principal_code, 3) as code,
        age // 10 as decade,
        observed
    from cases
    anti join variations using (indicator)
    semi join outcome_descriptions on cases.indicator = outcome_descriptions.indicator and event_name = 'deaths'
    where coalesce(hospital, unit) is not null
),

rates as (
    select indicator, code, decade, avg(observed)::decimal(18, 15) as rate from dying
    group by all
),

counted as (
    select
        dying.indicator,
        unit,
        month,
        case when cohort.principal_diagnosis is not null then dying.code end as named_code,
        sum(rate) as cases,
        sum(observed) as total
    from dying
    inner join rates
        on
            dying.indicator = rates.indicator
            and dying.code is not distinct from rates.code and dying.decade is not distinct from rates.decade
    inner join cohort_definitions on dying.indicator = cohort_definitions.indicator
    group by all
)

select
    * exclude (named_code),
    'died' as column_name,
    unnest([named_code, concat_ws(' ', named_code, year(month))]) as level,
    coalesce('cases coded ' || named_code, 'cases') as what
from counted
