-- One row per candidate term of a profile's risk score, kept or not.
select indicator, term, status, odds_ratios.* exclude (indicator, model_id, term)
from fitted_terms
left join odds_ratios using (indicator, model_id, term)
where model_id = 'profile' and status <> 'reference'
order by indicator, term <> 'intercept', term
