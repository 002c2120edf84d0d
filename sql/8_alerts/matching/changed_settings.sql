-- Each of chart_settings that differs from the last run's. A key that the last run did not store cannot be compared.
with now_and_then as (
    select *, true as is_now from chart_settings
    union all
    select *, false as is_now from stored_chart_settings
)

select indicator, unit, key, value from now_and_then
where
    key in (select key from stored_chart_settings)
    or (key = 'merged_into' and exists (select 1 from stored_chart_settings))
group by all
having count(distinct is_now) = 1
