-- The fit of a sensitivity variation is not reported, so it needs no models beside those that score its cases.
select * from periods
where false
