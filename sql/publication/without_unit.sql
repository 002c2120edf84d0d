-- A table about alerts has each alert's indicator and unit only to find its hospital. Readers take them from alerts.
select * exclude (indicator, unit) from $rows
