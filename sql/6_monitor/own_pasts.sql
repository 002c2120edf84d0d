-- The past of each chart's unit: as a whole, or in one diagnosis group.
select indicator, unit, mean, variance, has_past, effect, effect_variance, shift, shift_variance from unit_pasts
union all
select indicator, unit, mean, variance, has_past, effect, effect_variance, shift, shift_variance from group_pasts
