-- The models of the latest window, with the number of their terms.
with sizes as (
    select indicator, model_id, count(*) - 1 as terms from coefficients
    group by all
)

select models.*, coalesce(terms, 0) as terms, title, auc
from models
left join sizes using (indicator, model_id)
left join diagnosis_groups using (indicator, diagnosis_group)
where indicator = $indicator
qualify fitted_to = max(fitted_to) over ()
order by models.events desc, model_id asc
