-- One row per profile model: how well it fits and discriminates, and how that changes from the simpler models.
with additions as (
    select indicator, model, string_agg(distinct variable, ', ' order by variable) as added
    from profile_coefficients
    inner join profile_terms using (indicator, term)
    where from_model = model
    group by all
),

totals as (
    select indicator, sum(cases)::bigint as cases, sum(events)::bigint as events
    from profile_cells
    group by indicator
),

chains_mixed as (
    select indicator, model, bool_and(converged) as mixed
    from profile_diagnostics
    group by all
)

select
    indicator,
    model,
    case model
        when 1 then 'Risk score'
        when 3 then '+ ' || concat_ws(' and ', outer_type, inner_type) || ' random intercepts'
        else '+ ' || added
    end as description,
    method,
    cases,
    events,
    coalesce(mixed, profile_fits.converged) as converged,
    profile_auc.* exclude (indicator, model, unit_type),
    log_likelihood,
    2 * (len(terms) + len(levels) - log_likelihood) as aic,
    aic - first(aic) over from_model_1 as aic_change,
    dic,
    dic - first(dic) over from_model_1 as dic_change,
    effective_parameters
from profile_fits
inner join profiles using (indicator)
inner join totals using (indicator)
inner join profile_auc using (indicator, model)
left join additions using (indicator, model)
left join chains_mixed using (indicator, model)
where unit_type = 'all'
window from_model_1 as (partition by indicator order by model)
order by indicator, model
