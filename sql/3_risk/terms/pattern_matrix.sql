-- The patterns' terms as numbers alone, which is all that Python is given of them.
select term_id, pattern_id, value
from pattern_terms
inner join risk_terms using (indicator, term)
