-- One row per baseline and unit, with its baseline effect: how far its log odds of the event differed from the risk
-- model's in the baseline. The effect is fitted in this run, or taken from the stored state if the baseline's records
-- have left the extract. A row with no unit gives the level of all units together, for units that had no cases then.
select * from kept_baseline_effects

union all by name

-- If the unit's results changed during the baseline, `moved_from` says when, and `later_factor` by how much.
select baseline_errors.*, indicator, model_id, unit_type, moved_from, later_factor
from baseline_errors
inner join design_periods using (baseline_id)
left join moved_baselines using (baseline_id, unit)
