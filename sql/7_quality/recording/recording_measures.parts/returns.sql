-- Monthly counts that can reveal a change in the columns that decide whether a later stay counts as a readmission or a
-- death: patient_id, emergency and the transfer flags. There is one row per indicator, hospital, month, column and
-- value (`level`). `total` is the stays with that value, out of `cases`, and recording_changes tests that share for a
-- change. All of the hospital's stays are counted, because any stay can hold the outcome of an earlier one.
-- Empty unless an indicator uses: patient_id.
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
-- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
anti join variations using (indicator)
-- Keep the columns that the indicator's outcome reads, from the start of its baseline or monitoring.
where used_by = 'outcome' and month >= date_trunc('month', least(baseline_from, monitor_from))
