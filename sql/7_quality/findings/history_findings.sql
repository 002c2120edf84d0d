-- Ways in which this run has less than the last one, and what that does to alerts.
with last_run as (
    select rows_read as last_rows, last_discharged as last_end from stored_runs
    order by run_id desc
    limit 1
)

select
    'extract_shrank' as kind,
    null::varchar as indicator,
    null::varchar as unit,
    rows_read as affected,
    format(
        'The extract has {:,} rows up to {}, where the last run had {:,} up to {}.',
        rows_read, last_discharged, last_rows, last_end
    ) as message
from extract_span
cross join last_run
where rows_read < 0.9 * last_rows or covered_to < last_end - 31

union all

select
    'indicator_gone' as kind,
    null as indicator,
    null as unit,
    count(*) as affected,
    format(
        '{} is no longer defined, so its {:,} alerts are withdrawn.',
        gone, count(*)
    ) as message
from (
    select regexp_replace(indicator, '/.*', ' by diagnosis group') as gone
    from stored_alerts
    anti join indicators using (indicator)
    where state = 'active'
) as lost
group by gone

union all

select
    'records_gone' as kind,
    indicator,
    unit,
    count(distinct alert_id) as affected,
    format(
        'The records of {} for {} are no longer in the extract. Its alerts on them stay until they return.',
        coalesce(min(name), unit),
        if(min(month) = max(month), '', strftime(min(month), '%Y-%m') || ' to ') || strftime(max(month), '%Y-%m')
    ) as message
from alerts_awaiting_data
inner join earlier_alerts using (alert_id, indicator, unit)
group by indicator, unit
