-- The candidates that had the event.
select case_key from outcomes
anti join earlier_stays using (case_key)
where observed
