-- Gathers the findings (warnings) on each indicator's risk models, for the published table data_quality. There is one
-- row per finding, even if it holds for several models. A check writes either a `message` for readers of the reports,
-- or a `note` for the analyst. The models are named only to the analyst: in the note, or in the advice.
with grouped_findings as (
    select
        * exclude (model_id),
        case
            -- An indicator's usual single model, called baseline, needs no naming.
            when min(model_id) = 'baseline' then ''
            when count(*) = 1 then format(' This applies to the model {}.', min(model_id))
            else format(' This applies to {:,} models, from {} to {}.', count(*), min(model_id), max(model_id))
        end as which_models
    from model_checks
    group by all
)

select
    file as kind, -- The name of the check's file in model_checks.parts.
    indicator,
    subject,
    coalesce(message, note || which_models) as message,
    note is null as for_reader,
    advice || which_models as advice
from grouped_findings
