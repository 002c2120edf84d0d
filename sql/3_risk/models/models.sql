-- One row per model that scores cases, with whether it is fit for use. It is judged on the monitored cases that it
-- scored, once those hold ten events and ten cases without one, and on the bootstrap if there is one. It needs an AUC
-- of 0.65, a calibration slope from 0.8 to 1.25, and a calibration intercept within 0.2 of 0. A slope or an intercept
-- counts against it only if it is also two standard errors from the ideal. These thresholds are this project's own.
-- Each figure is judged as it is printed, so that one printed figure cannot get either judgement.
with bootstrapped as (
    select
        indicator,
        round(any_value(corrected) filter (where measure = 'auc'), 3) as bootstrap_auc,
        round(any_value(corrected) filter (where measure = 'calibration_slope'), 2) as bootstrap_slope
    from model_validation
    group by indicator
),

tests as (
    select indicator, model_id, auc, tested_calibration.* exclude (indicator, curve)
    from tested_models
    inner join tested_calibration using (indicator, curve)
    inner join areas using (indicator, curve)
    where least(tested_events, tested_cases - tested_events) >= 10
),

judged as (
    select
        scoring_models.*,
        tests.* exclude (indicator, model_id),
        bootstrap_auc,
        nullif(concat_ws(
            '; ',
            case when round(auc, 3) < 0.65 then format('it tells patients apart poorly (AUC {:.3f})', auc) end,
            case
                when
                    round(calibration_slope, 2) not between 0.8 and 1.25
                    and abs(calibration_slope - 1) > 2 * slope_error
                    then format(
                        'its risks are too {} (slope {:.2f})', if(calibration_slope < 1, 'extreme', 'alike'),
                        calibration_slope
                    )
            end,
            case
                when abs(round(calibration_intercept, 2)) > greatest(0.2, 2 * intercept_error)
                    then format(
                        'it expects too {} events (intercept {:.2f})', if(calibration_intercept > 0, 'few', 'many'),
                        calibration_intercept
                    )
            end,
            case
                when bootstrap_auc < 0.65
                    then format('in the bootstrap, it tells patients apart poorly (AUC {:.3f})', bootstrap_auc)
            end,
            case
                when bootstrap_slope not between 0.8 and 1.25
                    then format('in the bootstrap, its calibration slope is {:.2f}', bootstrap_slope)
            end
        ), '') as faults
    from scoring_models
    left join tests using (indicator, model_id)
    -- The bootstrap is of the latest model, and scores the models of diagnosis groups only together.
    left join bootstrapped
        on scoring_models.indicator = bootstrapped.indicator and is_latest and diagnosis_group is null
)

select
    * exclude (slope_error, intercept_error, bootstrap_auc, faults),
    case
        when faults is not null then 'caution' when coalesce(auc, bootstrap_auc) is null then 'untested' else 'fit'
    end as fitness,
    case
        when faults is not null then format('Use this model with caution: {}.', faults)
        when auc is not null then 'This model is fit for use. It meets the thresholds on monitored patients.'
        when bootstrap_auc is not null then 'This model is fit for use. It meets the thresholds in the bootstrap.'
        else 'This model has not yet been tested on enough patients that it was not fitted to.'
    end as fitness_reason
from judged
order by indicator, model_id
