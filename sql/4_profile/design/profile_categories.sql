-- One row per category of a profile. If the reference that was asked for has no cases, the commonest level stands in.
-- `depth` is that of the outermost units within which a context term never varies.
with level_counts as (
    select indicator, from_model, variable, level, count(*) as cases
    from profile_case_levels
    group by all
),

categories as (
    select
        indicator,
        from_model,
        variable,
        coalesce(profile_variables.reference, '1') as asked_reference,
        count(*) as levels,
        first(level order by level <> asked_reference, cases desc, level asc) as reference
    from level_counts
    left join profile_variables using (indicator, from_model, variable)
    group by indicator, from_model, variable, asked_reference
),

depths as (
    select
        indicator,
        from_model,
        variable,
        case
            when count(distinct [outer_unit, level]) = count(distinct outer_unit) then 1
            when count(distinct [inner_unit, level]) = count(distinct inner_unit) then 2
        end as depth
    from profile_case_levels
    inner join profile_risk_scores using (case_key, indicator)
    where from_model = 4
    group by all
)

-- A category with very many levels is an identifier or a number, and each level would cost a coefficient.
select *, 50 as max_levels, from_model = 1 or levels between 2 and max_levels as usable
from categories
left join depths using (indicator, from_model, variable)
