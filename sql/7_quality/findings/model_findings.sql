-- The findings about the models that score cases. One that holds for many models is given once.
select
    file as kind,
    indicator,
    case
        when min(model_id) = 'baseline' then message
        when count(*) = 1 then format('Model {}: {}', min(model_id), message)
        else format('{} models from {} to {}: {}', count(*), min(model_id), max(model_id), message)
    end as message,
    audience,
    advice
from model_checks
group by file, indicator, model_checks.message, audience, advice
