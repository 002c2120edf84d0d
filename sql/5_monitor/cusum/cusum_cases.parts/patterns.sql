-- The cases of each chart that runs on another's: against its unit's past, moved as the other units' results moved.
-- Needs: baseline.
select
    charts.chart_id,
    case_number,
    opens_segment,
    observed,
    risk * odds_factor * shared_odds / (1 + risk * (odds_factor * shared_odds - 1)) as expected
from charts
inner join chart_baseline_effects using (chart_id)
inner join curves on cases_of = curves.chart_id
where charts.chart_id <> cases_of
