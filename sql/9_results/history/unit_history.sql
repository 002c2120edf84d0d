-- One row per run, indicator and unit, with the figure in the funnel plot and the verdict that the run published. It
-- lets a reader trace a number that was quoted from an earlier report.
select * from stored_unit_history

union all by name

select
    run_id,
    funnel.indicator,
    funnel.unit,
    funnel.from_date,
    funnel.to_date,
    funnel.observed,
    funnel.expected,
    band,
    verdict,
    verdict_label
from funnel
cross join this_run
left join event_kinds using (indicator)
left join priorities on event_kind = priorities.event_name and funnel.unit = priorities.unit

order by run_id, indicator, unit
