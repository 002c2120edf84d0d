-- The cases that the CUSUMs run on, for each chart that has cases of its own: one row per chart and case.
select chart_id, case_number, opens_segment, observed, expected from curves
