-- Each unit's effect in the baseline: see fitted_baseline_effects. The row with no unit stands for any that had no
-- cases then: it has the level of all units together.
select * from kept_baseline_effects

union all by name

select fitted_baseline_effects.*, indicator, model_id, unit_type
from fitted_baseline_effects
inner join design_periods using (baseline_id)
