-- One note per risk model that has fewer than five events, or five non-events, for each term, and so is imprecise.
select indicator, model_id, 'There are fewer than five events per term, so the risks are imprecise.' as note
from scoring_models
inner join coefficients using (indicator, model_id)
where method in ('maximum_likelihood', 'firth')
group by indicator, model_id, cases, events
-- The join gives a row per coefficient, so count(*) is the number of terms.
having least(events, cases - events) < 5 * count(*)
