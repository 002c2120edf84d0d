-- The cases that the CUSUMs (the running tests for a change in a unit's odds) run on. One row per chart and case, with
-- its outcome (`observed`, 1 or 0) and its `expected` risk. `opens_segment` marks the first case after a start or
-- restart. This part covers charts with cases of their own, and patterns.sql adds the charts that reuse another's.
select chart_id, case_number, opens_segment, observed, expected from curves
