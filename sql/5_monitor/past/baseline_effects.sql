-- Each unit's effect in the baseline: see fitted_baseline_effects. The row with no unit stands for any that had no cases
-- then: its effect is 0, and its conditional variance that of all units.
select * from kept_baseline_effects

union all by name

select fitted_baseline_effects.*, model_id, unit_type
from fitted_baseline_effects
inner join design_periods using (indicator)
