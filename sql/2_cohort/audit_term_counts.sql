-- A risk model past the limit of 500 terms, which usually has an identifier as a category.
with levels as (
    select indicator, variable, count(distinct categories[variable]) as terms
    from candidates
    semi join cases using (case_key)
    inner join risk_variables using (indicator)
    where kind = 'category'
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
