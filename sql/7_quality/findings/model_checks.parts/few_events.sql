-- One note per model that has fewer than five events, or five non-events, for each term.
select indicator, model_id, 'There are fewer than five events per term, so the risks are imprecise.' as note
from scoring_models
inner join coefficients using (indicator, model_id)
where method in ('maximum_likelihood', 'firth')
group by indicator, model_id, cases, events
having least(events, cases - events) < 5 * count(*)
