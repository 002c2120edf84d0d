-- One row per scoring model, with the `curve` on which it is tested. A rolling model scores only one month, which is
-- too little to judge it by, so an indicator's rolling models are tested together.
select
    indicator,
    model_id,
    'test ' || if(rolling_months is null, model_id, coalesce(diagnosis_group, '')) as curve,
    method not in ('supplied', 'published') as is_fitted_here
from scoring_models
inner join indicator_dates using (indicator)
