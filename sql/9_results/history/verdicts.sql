-- One row per unit and kind of event, with its verdict in this run, such as "Got worse". The state keeps these rows so
-- that the next run can report a change.
select event_name, unit, verdict from priorities
