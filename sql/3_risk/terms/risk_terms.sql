-- One row per term that a model may have, numbered in the order in which collinear ones are kept: those that cases
-- have, and every band, reference level and flag of the definition. `entries` counts the patterns that have it.
with listed as (
    select indicator, variable_order, term, level, first_term, second_term, count(*) as entries
    from pattern_terms
    group by all

    union all by name

    select indicator, variable_order, concat_ws('=', variable, level) as term, level, 0 as entries
    from (
        select *, unnest(coalesce(lower_edges::varchar[], [reference])) as level from risk_variables
        where kind not in ('interaction', 'chapter')
    ) as defined
),

terms as (
    select indicator, variable_order, term, any_value(columns('^level$|_term$')), sum(entries)::bigint as entries
    from listed
    group by indicator, variable_order, term
)

select
    indicator,
    (row_number() over (order by indicator, variable_order, if(kind = 'number', length(term), 0), term))::integer
        as term_id,
    term,
    variable_order,
    variable,
    kind,
    level,
    parts,
    first_term,
    second_term,
    case when lower_edges is not null then level::integer end as lower_edge,
    coalesce(level = reference, false) as is_reference,
    entries
from terms
inner join risk_variables using (indicator, variable_order)
