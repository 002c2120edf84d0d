-- The active alerts that recording could explain: by their window's context, by a finding about their hospital that
-- pushes the same way, or because the signal depends on the coded comorbidities.
with hospitals as (
    select alert_id, indicator, direction, if(unit_type = 'ward', parent_unit, unit) as hospital
    from active_alerts
    inner join units using (indicator, unit)
)

select alert_id
from alert_context
where could_explain

union

select alert_id
from hospitals
inner join coding_findings on hospital = coding_findings.unit
where
    kind in ('icd9_codes', 'low_coding')
    and direction = 'worse'
    and hospitals.indicator in (
        select indicator from code_groups
        where used_by in ('risk.comorbidities', 'risk.charlson')
    )

union

select alert_id
from hospitals
inner join death_findings on hospital = death_findings.unit and hospitals.indicator = death_findings.indicator
where kind = 'few_deaths' and direction = 'better'

union

select alert_id
from active_alerts
inner join lost_findings using (indicator, unit)

union

select alert_id
from active_alerts
inner join sensitivity using (indicator, unit, direction)
where variation = 'no_comorbidities' and not still_signals
