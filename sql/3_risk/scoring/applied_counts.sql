-- The pattern counts that each fitted model is applied to.
with usable as (
    select fit_windows.*
    from fit_windows
    inner join fits using (indicator, model_id)
    where method is not null
)

select pattern_counts.* exclude (example), model_id, window_id, purpose
from pattern_counts
inner join usable
    on
        pattern_counts.indicator = usable.indicator
        and pattern_counts.diagnosis_group is not distinct from usable.diagnosis_group
        and slice_from between applied_from and applied_to
