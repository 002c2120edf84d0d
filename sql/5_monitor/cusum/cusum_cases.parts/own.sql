-- The cases of each chart that has its own.
select chart_id, case_number, opens_segment, observed, expected from curves
