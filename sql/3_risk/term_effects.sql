-- What each term adds to the log odds under each model. A level that the model never saw counts as the reference,
-- and an age band as the nearest one that it did see (the younger, in a tie).
with terms as (
    select distinct indicator, variable, kind, level, term
    from pattern_terms
    where kind <> 'supplied'
),

usable as (
    select indicator, model_id from fits
    where method is not null
),

looked_up as (
    select
        terms.*,
        model_id,
        status is null as unseen,
        coalesce(estimate, 0) as estimate,
        case when kind = 'band' then level::integer end as edge
    from terms
    inner join usable using (indicator)
    left join fitted_terms using (indicator, model_id, term)
),

nearest_bands as (
    select
        lost.indicator,
        lost.model_id,
        lost.term,
        arg_min(seen.estimate, (abs(seen.edge - lost.edge), seen.edge)) as nearest_estimate
    from looked_up as lost
    inner join looked_up as seen using (indicator, model_id, kind)
    where lost.kind = 'band' and lost.unseen and not seen.unseen
    group by all
)

select indicator, model_id, term, unseen, coalesce(nearest_estimate, estimate) as effect
from looked_up
left join nearest_bands using (indicator, model_id, term)
