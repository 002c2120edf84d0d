-- A risk model past the limit of 500 terms, which usually has an identifier as a category.
with levels as (
    select indicator, variable, count(distinct labels[slot]) as terms
    from cases
    inner join risk_variables using (indicator)
    where kind = 'category' and indicator in (select base_indicator from definitions)
    group by all
)

select
    format(
        'vladdb.toml: indicators.{}.risk.categorical.{}: its {:,} levels take the model past the limit of 500 terms. '
        || 'Group them in mapping SQL, or remove the term if it is an identifier.',
        indicator, arg_max(variable, terms), max(terms)
    ) as problem
from levels
group by indicator
having sum(terms) > 500
