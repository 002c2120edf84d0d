-- Each unit's effect in the baseline: see fitted_baseline_effects and baseline_errors. The row with no unit stands
-- for any that had no cases then: it has the level of all units together.
select * from kept_baseline_effects

union all by name

select baseline_errors.*, indicator, model_id, unit_type
from baseline_errors
inner join design_periods using (baseline_id)
