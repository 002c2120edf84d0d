-- The paper's Table 1: a profile's cases, in all and by each context term of the outer units, such as hospital type.
with shown_levels as (
    select case_key, indicator, from_model, variable, level, depth, variable || '=' || level as term
    from profile_case_levels
    inner join profile_categories using (indicator, from_model, variable)
    where usable
),

members as (
    select profile_risk_scores.*, 'all' as stratum
    from profile_risk_scores

    union all

    select profile_risk_scores.*, term as stratum
    from profile_risk_scores
    inner join shown_levels using (case_key, indicator)
    inner join profile_variables using (indicator, from_model, variable)
    where depth = 1 and volume_of is null
),

strata as (
    select
        indicator,
        stratum,
        count(*) as cases,
        sum(observed) as events,
        avg(age) as mean_age,
        stddev_samp(age order by age) as age_spread,
        avg(risk order by risk) as mean_risk,
        stddev_samp(risk order by risk) as risk_spread
    from members
    group by all
),

volumes as (
    select indicator, stratum, depth, unit_type, if(depth = 1, outer_unit, inner_unit) as unit, count(*) as cases
    from members
    inner join profile_unit_types using (indicator)
    group by all
),

level_counts as (
    select indicator, stratum, from_model, term, count(*) as level_cases
    from members
    inner join shown_levels using (case_key, indicator)
    group by all
),

terms as (
    select distinct indicator, from_model, variable, level, term from shown_levels
),

measured as (
    select
        indicator,
        stratum,
        0 as section,
        unnest([1, 2, 3, 4, 9, 10]) as place,
        unnest(['cases', 'share of cases', 'events', 'event rate', 'age', 'risk score']) as characteristic,
        unnest(['count', 'share', 'count', 'share', 'mean', 'mean']) as measure,
        unnest([cases, cases / max(cases) over whole, events, events / cases, mean_age, mean_risk]::double[]) as value,
        unnest([null, null, null, null, age_spread, risk_spread]) as std_dev
    from strata
    window whole as (partition by indicator)

    union all by name

    select
        indicator,
        stratum,
        0 as section,
        unnest([2 * depth + 3, 2 * depth + 4]) as place,
        unnest([unit_type || ' count', 'cases per ' || unit_type]) as characteristic,
        unnest(['count', 'median']) as measure,
        unnest([count(*), median(cases)]::double[]) as value,
        unnest([null, min(cases)]) as minimum,
        unnest([null, max(cases)]) as maximum
    from volumes
    group by indicator, stratum, depth, unit_type

    union all by name

    select
        indicator,
        stratum,
        from_model as section,
        variable,
        try_cast(level as double) as place,
        term as characteristic,
        'share' as measure,
        coalesce(level_cases, 0) / cases as value
    from strata
    inner join terms using (indicator)
    left join level_counts using (indicator, stratum, from_model, term)
)

select
    indicator,
    stratum,
    (dense_rank() over (partition by indicator order by section, variable, place, characteristic))::integer as position,
    characteristic,
    measure,
    value,
    std_dev,
    minimum,
    maximum
from measured
where value is not null
order by indicator, stratum <> 'all', stratum, position
