-- Each unit's verdict in this run, which the state keeps so that the next run can report a change.
select event_name, unit, verdict from priorities
