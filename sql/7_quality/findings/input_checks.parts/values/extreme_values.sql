-- One row per numeric risk term with values over 20 interquartile ranges beyond its quartiles, since a few mistyped
-- values can bend a model. A code for "not known", such as 999, stops the build instead.
-- Empty unless an indicator uses: risk.numeric or risk.splines.
with amounts as (
    select
        indicator,
        variable,
        numbers[variable] as amount,
        quantile_cont(amount, 0.25) over term as lower_quartile,
        quantile_cont(amount, 0.75) over term as upper_quartile
    from risk_variables
    inner join cases using (indicator)
    where kind = 'number'
    window term as (partition by indicator, variable)
)

select
    indicator,
    variable as subject,
    count(*) as affected,
    format(
        'In {:,} of the cases, {} is far from the rest, such as {:g}. Check that it is real, and on the same scale.',
        count(*), variable, arg_max(amount, abs(amount))
    ) as note
from amounts
where greatest(amount - upper_quartile, lower_quartile - amount) > 20 * nullif(upper_quartile - lower_quartile, 0)
group by indicator, variable
