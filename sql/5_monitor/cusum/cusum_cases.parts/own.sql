-- The cases that the CUSUMs (the running tests for a change in a unit's odds) run on. One row per chart and case, with
-- its outcome (`observed`, 1 or 0) and its `expected` risk. `opens_segment` marks the first case after a start or
-- restart. This part covers the ordinary charts. patterns.sql adds the unpublished ones, which run over the same cases
-- with other expected risks, to test whether an alert shows a change.
select chart_id, case_number, opens_segment, observed, expected from curves
