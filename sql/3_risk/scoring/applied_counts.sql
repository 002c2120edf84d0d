-- The pattern counts that each fitted model is applied to. A renewed baseline's cases keep the risks that they were
-- charted with. They get those of its own model too, for the purpose of the `renewal`: units' pasts, and their limits.
with applied as (
    select indicator, model_id, window_id, diagnosis_group, purpose, applied_from, applied_to from usable_fits

    union all

    select usable_fits.indicator, model_id, window_id, diagnosis_group, 'renewal' as purpose, baseline_from, baseline_to
    from usable_fits
    inner join baselines on usable_fits.indicator = baselines.indicator and applied_from = applies_from
    where purpose = 'score' and is_renewal
)

select pattern_counts.* exclude (example), model_id, window_id, purpose, applied_to
from pattern_counts
inner join applied
    on
        pattern_counts.indicator = applied.indicator
        and pattern_counts.diagnosis_group is not distinct from applied.diagnosis_group
        and slice_from between applied_from and applied_to
