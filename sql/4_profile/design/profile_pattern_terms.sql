-- The terms of each pattern, apart from the intercept and reference levels, with the first model that has each.
with examples as (
    select indicator, profile_pattern, min(example) as case_key
    from profile_cells
    group by all
),

-- With risk_groups = 0, the score's own terms stand in for its groups.
ungrouped as (
    select indicator, profile_pattern, pattern_id, least(greatest(risk, 1e-12), 1 - 1e-12) as risk
    from examples
    inner join profile_risk_scores using (indicator, case_key)
    inner join profiles using (indicator)
    where risk_groups = 0
),

score_terms as (
    select indicator, term, status
    from fitted_terms
    where model_id = 'profile'
),

score_references as (
    select distinct indicator, variable, level as reference
    from pattern_terms
    inner join score_terms using (indicator, term)
    where status = 'reference'
),

found as (
    select indicator, profile_pattern, 1 as from_model, variable, level, reference, term, value
    from ungrouped
    inner join pattern_terms using (indicator, pattern_id)
    inner join score_terms using (indicator, term)
    left join score_references using (indicator, variable)
    where status = 'fitted'

    union all by name

    select
        indicator,
        profile_pattern,
        1 as from_model,
        'risk_log_odds' as variable,
        'risk_log_odds' as term,
        ln(risk / (1 - risk)) as value
    from ungrouped
    inner join risk_definitions using (indicator)
    where is_supplied

    union all by name

    select
        indicator,
        profile_pattern,
        from_model,
        variable,
        level,
        reference,
        variable || '=' || level as term,
        1.0 as value
    from examples
    inner join profile_case_levels using (indicator, case_key)
    inner join profile_categories using (indicator, from_model, variable)
    where usable and level <> reference
)

-- A patient or context term that is already a term of the score is not added again.
select *
from found
qualify from_model = min(from_model) over (partition by indicator, variable)
