-- One row per candidate term of a profile. Of collinear terms, the one with the lowest position is kept.
with terms as (
    select distinct indicator, from_model, variable, level, reference, term
    from profile_pattern_terms
)

select
    indicator,
    term,
    from_model,
    variable,
    terms.reference,
    depth,
    (row_number() over (
        partition by indicator order by from_model, variable, try_cast(level as double), level
    ))::integer as position
from terms
left join profile_categories using (indicator, from_model, variable)
