-- A model past the limit of 500 terms, which usually has an identifier as a category, or one whose fit would take the
-- memory past one and a half times its limit. A fit holds about 60 bytes for each term that a pattern has.
with variables as (
    select indicator, variable, kind, count(*) as terms, sum(entries) as entries
    from risk_terms
    where entries > 0
    group by all
),

sizes as (
    select
        indicator,
        sum(terms) as all_terms,
        arg_max(struct_pack(variable, kind, terms), (terms, variable)) as largest,
        60 * sum(entries) as bytes
    from variables
    group by indicator
),

allowed as (
    select greatest(0.4 * parse_formatted_bytes(current_setting('memory_limit')), 1e8) as most_bytes
)

select
    format('vladdb.toml: indicators.{}.risk', indicator) || case
        when all_terms > 500 and largest.kind = 'category'
            then format(
                '.categorical.{}: its {:,} levels take the model past the limit of 500 terms. '
                || 'Group them in mapping SQL, or remove the term if it is an identifier.',
                largest.variable, largest.terms
            )
        when all_terms > 500
            then format(
                ': {} has {:,} terms, and the model is past the limit of 500. Remove it, or give it fewer levels.',
                largest.variable, largest.terms
            )
        else format(
            ': nearly every case has terms of its own, and fitting them needs --memory-limit {}GB. Raise it, or round '
            || 'or band the numeric terms in mapping SQL.',
            ceil(bytes / 0.4 / 1e9 + 0.1)::integer
        )
    end as problem
from sizes
anti join variations using (indicator)
cross join allowed
where all_terms > 500 or bytes > most_bytes
