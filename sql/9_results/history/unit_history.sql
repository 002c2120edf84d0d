-- Each unit's figure in the funnel and its verdict, as every run published them.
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
