-- The pattern counts that each fitted model is applied to.
select pattern_counts.* exclude (example), model_id, window_id, purpose
from pattern_counts
inner join usable_fits as usable
    on
        pattern_counts.indicator = usable.indicator
        and pattern_counts.diagnosis_group is not distinct from usable.diagnosis_group
        and slice_from between applied_from and applied_to
