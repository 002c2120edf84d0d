-- A numeric term has values over 20 interquartile ranges beyond its quartiles.
with amounts as (
    select
        indicator,
        variable,
        value as amount,
        quantile_cont(value, 0.25) over term as lower_quartile,
        quantile_cont(value, 0.75) over term as upper_quartile
    from risk_variables
    inner join pattern_values using (indicator, variable_order)
    inner join scored_cases using (indicator, pattern_id)
    where kind = 'number'
    window term as (partition by indicator, variable)
)

select
    indicator,
    count(*) as affected,
    format(
        '{:,} cases have a {} far from the rest, such as {:g}. If that stands for unknown, make it empty.',
        count(*), variable, arg_max(amount, abs(amount))
    ) as note
from amounts
where greatest(amount - upper_quartile, lower_quartile - amount) > 20 * nullif(upper_quartile - lower_quartile, 0)
group by indicator, variable
