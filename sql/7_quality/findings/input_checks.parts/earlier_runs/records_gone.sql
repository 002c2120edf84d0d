-- The records behind an alert are no longer in the extract.
select
    indicator,
    unit,
    count(distinct alert_id) as affected,
    format(
        'The records of {} for {} are no longer in the extract. Its alerts on them stay until they return.',
        coalesce(min(name), unit),
        if(min(month) = max(month), '', strftime(min(month), '%Y-%m') || ' to ') || strftime(max(month), '%Y-%m')
    ) as message,
    strftime(min(month), '%Y-%m') as subject,
    'Ask for the file. If the hospital has a new code, give merged_into in the hospitals input.' as advice
from alerts_awaiting_data
inner join earlier_alerts using (alert_id, indicator, unit)
group by indicator, unit
