-- Finds the values of risk factors, such as a new type of admission, that a model must score but was not fitted on.
-- There is one row per indicator and such value (`term`), with the number of cases that have it. The findings
-- unseen_level and unpublished_level report them. Only a band of a number, such as age, has a `lower_edge`.
select indicator, term, risk_terms.variable, lower_edge, sum(cases)::bigint as cases
-- These are the cases that each model scores, counted by pattern (a combination of risk factors).
from applied_counts
semi join scoring_models using (indicator, model_id)
inner join pattern_terms using (indicator, pattern_id)
inner join term_effects using (indicator, model_id, term)
inner join risk_terms using (indicator, term)
where unseen
group by all
