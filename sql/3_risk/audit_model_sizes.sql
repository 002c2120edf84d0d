-- A model past the limit of 500 terms, or one whose fit would take the memory past one and a half times its limit.
-- A fit holds about 60 bytes for each term that a pattern has, outside the database.
with sizes as (
    select indicator, count(*) as terms, 60 * sum(entries) as bytes
    from risk_terms
    where not is_reference
    group by indicator
),

allowed as (
    select greatest(0.4 * parse_formatted_bytes(current_setting('memory_limit')), 1e8) as most_bytes
)

select
    if(
        terms > 500,
        format(
            'vladdb.toml: indicators.{}.risk: its levels, splines and interactions make {:,} terms, past the limit of '
            || '500. Remove an interaction, or group levels in mapping SQL.',
            indicator, terms
        ),
        format(
            'vladdb.toml: indicators.{}.risk: nearly every case has terms of its own, and fitting them needs '
            || '--memory-limit {}GB. Raise it, or round or band the numeric terms in mapping SQL.',
            indicator, ceil(bytes / 0.4 / 1e9 + 0.1)::integer
        )
    ) as problem
from sizes
cross join allowed
where terms > 500 or bytes > most_bytes
