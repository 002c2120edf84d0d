-- The terms of each pattern that scores cases. Cases with the same terms share these rows.
with scoring as (
    select distinct indicator, pattern_id, risk_pattern from slice_risks
    where purpose = 'score'
)

select indicator, risk_pattern, term, value, centred_value
from pattern_terms
inner join scoring using (indicator, pattern_id)
where kind <> 'supplied'
