-- One finding per indicator and unit with an active alert whose records are no longer in the extract. The alert is kept
-- until they return.
select
    indicator,
    unit,
    count(distinct alert_id) as affected,
    format(
        'The records of {} for {} are now missing. Its alerts for that time are kept until the records return.',
        coalesce(min(name), unit),
        if(min(month) = max(month), '', strftime(min(month), '%B %Y') || ' to ') || strftime(max(month), '%B %Y')
    ) as message,
    strftime(min(month), '%Y-%m') as subject,
    'Ask for the file. If the hospital has a new code, give merged_into in the hospitals input.' as advice
from alerts_awaiting_data
inner join earlier_alerts using (alert_id, indicator, unit)
group by indicator, unit
