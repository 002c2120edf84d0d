-- Each unit's effect in the baseline, in logit P = logit E + μ + u. The row with no unit stands for any that had no
-- cases then: its effect is 0, and its conditional variance that of all units.
select * from kept_baseline_effects

union all by name

select indicator, model_id, unit_type, unit, mean, mean_variance, variance, effect, conditional_variance
from fitted_baseline_effects
inner join design_periods using (indicator)
