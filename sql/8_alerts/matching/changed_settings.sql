-- One row per old or new value of a chart setting that has changed since the last run, to explain withdrawn alerts. A
-- setting that the last run did not store cannot be compared.
with both_runs as (
    select *, true as is_now from chart_settings
    union all
    select *, false as is_now from stored_chart_settings
)

select indicator, unit, key, value from both_runs
where
    key in (select key from stored_chart_settings)
    or (key = 'merged_into' and exists (select 1 from stored_chart_settings))
group by all
having count(distinct is_now) = 1
