-- Finds the chart settings that have changed since the last run, to explain why an alert was withdrawn. There is one
-- row per value of a setting (`key`) that only one of the two runs has, so an edited setting has two rows.
with both_runs as (
    select *, true as is_now from chart_settings
    union all
    select *, false as is_now from stored_chart_settings
)

select indicator, unit, key, value from both_runs
where
    -- A setting that the last run did not store cannot be compared. Hospital mergers are stored only where there are
    -- some, so a first merger counts as a change whenever there was an earlier run.
    key in (select key from stored_chart_settings)
    or (key = 'merged_into' and exists (select 1 from stored_chart_settings))
group by all
having count(distinct is_now) = 1
