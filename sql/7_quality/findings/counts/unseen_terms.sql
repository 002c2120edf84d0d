-- One row per indicator and risk term that a model was not fitted on, with the number of cases that it scores that have
-- the term. Two findings report these.
select indicator, term, risk_terms.variable, lower_edge, sum(cases)::bigint as cases
from applied_counts
semi join scoring_models using (indicator, model_id)
inner join pattern_terms using (indicator, pattern_id)
inner join term_effects using (indicator, model_id, term)
inner join risk_terms using (indicator, term)
where unseen
group by all
