-- The limits of each chart that the report has.
select * from unit_limits
where chart_group is null or (indicator, unit) in (select (indicator, unit) from alerts)
order by direction desc, level asc
