-- The cases that the CUSUMs run on, for each `pattern` chart: one row per chart and case. Such a chart tells whether an
-- alert shows a change, by running a published chart's cases against the unit's own baseline. So the odds of each risk
-- are multiplied by the unit's baseline effect (`odds_factor`) and by the period effect (`shared_odds`).
-- Empty unless an indicator uses: baseline.
select
    charts.chart_id,
    case_number,
    opens_segment,
    observed,
    risk * odds_factor * shared_odds / (1 + risk * (odds_factor * shared_odds - 1)) as expected
from charts
inner join chart_baseline_effects using (chart_id)
-- `cases_of` is the id of the chart whose cases this one uses. Only a pattern chart uses another's.
inner join curves on cases_of = curves.chart_id
where charts.chart_id <> cases_of
