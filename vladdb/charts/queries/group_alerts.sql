-- When each unit's charts by diagnosis group first signalled, for its whole chart to mark.
select
    unit,
    signalled_on::varchar as signalled_on,
    format('{}{} {}', if(check_data_first, '(?) ', ''), if(direction = 'worse', '▼', '▲'), diagnosis_group) as what
from alerts
inner join indicators using (indicator)
where parent_indicator = $indicator and state = 'active' and not awaiting_data
order by unit, signalled_on, alert_id
