-- The terms of each risk pattern, reference levels included. An interaction is the product of two terms that are no
-- reference levels, and is named as in sex=female:admission=elective. `centred_value` counts each number from the
-- cases' median.
with medians as (
    select indicator, term, term_value as median_value from number_quantiles
    where share = 0.5
),

own_terms as not materialized (
    select
        indicator,
        pattern_id,
        variable_order,
        variable,
        kind,
        level,
        concat_ws('=', variable, level) as term,
        value,
        coalesce(level = reference, false) as is_reference
    from pattern_values
    inner join risk_variables using (indicator, variable_order)

    union all by name

    select indicator, pattern_id, variable_order, variable, kind, term, term_value as value, false as is_reference
    from pattern_values
    inner join spline_terms using (indicator, variable_order, value)
    inner join risk_variables using (indicator, variable_order)
),

main_effects as not materialized (
    select own_terms.*, value - coalesce(median_value, 0) as centred_value
    from own_terms
    left join medians using (indicator, term)
),

factors as (
    select
        pairs.indicator,
        pattern_id,
        pairs.variable_order,
        pairs.variable,
        main_effects.variable = pairs.parts[1] as is_first,
        term,
        value,
        centred_value
    from risk_variables as pairs
    inner join main_effects
        on pairs.indicator = main_effects.indicator and list_contains(pairs.parts, main_effects.variable)
    where pairs.kind = 'interaction' and not is_reference
)

select * exclude (is_reference) from main_effects

union all by name

select
    indicator,
    pattern_id,
    variable_order,
    firsts.variable,
    'interaction' as kind,
    firsts.term || ':' || seconds.term as term,
    firsts.term as first_term,
    seconds.term as second_term,
    firsts.value * seconds.value as value,
    firsts.centred_value * seconds.centred_value as centred_value
from factors as firsts
inner join factors as seconds using (indicator, pattern_id, variable_order)
where firsts.is_first and not seconds.is_first
