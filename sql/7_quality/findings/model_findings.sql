-- One row per finding about an indicator's risk models, on its way to data_quality. A finding that holds for several
-- models is given once. The models are named to the analyst only: in a note, or in the advice beside a message.
with grouped_findings as (
    select
        * exclude (model_id),
        case
            when min(model_id) = 'baseline' then ''
            when count(*) = 1 then format(' This applies to the model {}.', min(model_id))
            else format(' This applies to {:,} models, from {} to {}.', count(*), min(model_id), max(model_id))
        end as which_models
    from model_checks
    group by all
)

select
    file as kind,
    indicator,
    subject,
    coalesce(message, note || which_models) as message,
    note is null as for_reader,
    advice || which_models as advice
from grouped_findings
