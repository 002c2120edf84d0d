-- The risk of each pattern of a renewed baseline, under that baseline's own model.
-- Empty unless an indicator uses: baseline.renew.
select slice_risks.*, baseline_id
from slice_risks
inner join baselines on slice_risks.indicator = baselines.indicator and applied_to = baseline_to
where purpose = 'renewal' and is_renewal
