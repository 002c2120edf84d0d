-- A renewed baseline that gives no model. The cases after it would go unwatched.
-- Empty unless an indicator uses: baseline.renew.
select
    format(
        'vladdb.toml: baseline.renew = {}: {} has too few events from {} to {} to fit a model on. Choose a later date.',
        applies_from, baselines.indicator, baseline_from, baseline_to
    ) as problem
from baselines
semi join usable_fits as earlier on baselines.indicator = earlier.indicator and earlier.purpose = 'score'
anti join usable_fits as own
    on baselines.indicator = own.indicator and own.applied_from = applies_from and own.purpose = 'score'
anti join variations on baselines.indicator = variations.indicator
where is_renewal
