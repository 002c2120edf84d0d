-- One row per input: its rows, those that are sound, and those in rejected_rows.
with spoilt as (
    select count(*) as episodes from episode_faults
    where is_first_fault and not is_rejected_for_all
),

counted as (
    select 'episodes' as input, rows_read, usable_episodes - (select episodes from spoilt) as rows_sound
    from extract_span
    union all
    select 'diagnoses' as input, count(*) as rows_read, count(*) - count(fault) as rows_sound from diagnosis_rows
    union all
    select 'deaths' as input, count(*) as rows_read, count(*) - count(fault) as rows_sound from death_rows
    union all
    select 'hospitals' as input, count(*) as rows_read, count(*) - count(fault) as rows_sound from hospital_rows
),

ragged as (
    select input, count(*) as lines from input_ragged_rows
    group by input
)

select input, rows_read + coalesce(lines, 0) as rows_read, rows_sound, count(rejection_id) as rows_rejected
from counted
semi join input_files using (input)
left join ragged using (input)
left join rejected_rows using (input)
group by all
