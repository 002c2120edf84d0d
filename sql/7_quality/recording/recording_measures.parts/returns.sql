-- Any stay can hold another's readmission or death. So these are the shares of all stays with no patient_id, and for
-- readmissions with each value of the flags that decide whether a return counts.
-- Needs: patient_id.
with counted as (
    select
        hospital as unit,
        date_trunc('month', discharged)::date as month,
        count(*) as cases,
        unnest([  -- noqa: AL03
            { 'column_name': 'patient_id', 'level': 'empty', 'total': count_if(patient_id is null) },
            { 'column_name': 'emergency', 'level': 'yes', 'total': count_if(emergency is true) },
            { 'column_name': 'emergency', 'level': 'no or empty', 'total': count_if(emergency is not true) },
            { 'column_name': 'transfer_in', 'level': 'yes', 'total': count_if(transfer_in is true) },
            { 'column_name': 'transfer_out', 'level': 'yes', 'total': count_if(transfer_out is true) }
        ], recursive := true)
    from episodes
    where hospital is not null
    group by unit, month
)

select indicator, counted.*, format('{} recorded as "{}"', column_name, level) as what
from counted
inner join used_columns using (column_name)
inner join indicator_dates using (indicator)
anti join variations using (indicator)
where used_by = 'outcome' and month >= date_trunc('month', least(baseline_from, monitor_from))
