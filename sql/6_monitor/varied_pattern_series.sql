-- A sensitivity variation has no alerts, and so no patterns.
select * from pattern_series
where false
