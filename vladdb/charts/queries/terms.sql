-- The terms of the latest risk model: levels in their order, then the rest by name. Of the models of diagnosis groups
-- it gives the median, and the ends of the middle eight tenths. A spline's terms are left to its curve. A term
-- that interacts with a number is given at that number's median, where it has no interval.
with latest as (
    select * from models
    where indicator = $indicator and is_latest
),

curved as (
    select distinct variable from spline_curves
    where indicator = $indicator
),

moved as (
    select indicator, model_id, term, exp(least(centred_estimate, 700)) as odds_ratio
    from model_terms
    semi join coefficients using (indicator, model_id, term)
    where centred_estimate <> estimate
),

centred as (
    select coefficients.* from coefficients
    anti join moved using (indicator, model_id, term)
    union all by name
    select * from moved
),

terms as (
    select
        split_part(min(model_id), '/', 1) as model_id,
        term,
        median(odds_ratio) as odds_ratio,
        if(count(diagnosis_group) = 0, min(odds_ratio_lower), quantile_cont(odds_ratio, 0.1)) as odds_ratio_lower,
        if(count(diagnosis_group) = 0, min(odds_ratio_upper), quantile_cont(odds_ratio, 0.9)) as odds_ratio_upper,
        case when count(diagnosis_group) = 0 then min(p_value) end as p_value
    from centred
    inner join latest using (indicator, model_id)
    where
        term <> 'intercept'
        and not starts_with(term, 'diagnosis_chapter=')
        and not exists (
            select 1 from curved
            where list_contains(string_split_regex(term, '[:'']'), variable)
        )
    group by term
)

select * from terms
order by
    contains(term, ':'),
    not contains(term, '='),
    split_part(term, '=', 1),
    try_cast(split_part(term, '=', 2) as double),
    term
