-- The models that could be fitted.
select fit_windows.*
from fit_windows
inner join fits using (indicator, model_id)
where method is not null
