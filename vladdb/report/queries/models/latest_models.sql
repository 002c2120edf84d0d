-- The latest models, with the titles of their diagnosis groups.
select models.*, title
from models
left join diagnosis_groups using (indicator, diagnosis_group)
where indicator = $indicator and is_latest
order by models.events desc, model_id asc
