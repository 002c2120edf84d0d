-- The findings about the models that score cases. One that holds for many models is given once.
with found as (
    select
        * exclude (model_id),
        case
            when min(model_id) = 'baseline' then ''
            when count(*) = 1 then format('Model {}: ', min(model_id))
            else format('{} models from {} to {}: ', count(*), min(model_id), max(model_id))
        end as named
    from model_checks
    group by all
)

select
    file as kind,
    indicator,
    subject,
    named || coalesce(message, note) as message,
    note is null as for_reader,
    advice
from found
