-- Sensitivity variations run as indicators of their own, and only the table `sensitivity` reports on them.
select * from $rows
where indicator not in (select indicator from variations)
