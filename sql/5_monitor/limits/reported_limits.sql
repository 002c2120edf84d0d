-- The limits whose false alarms and detection times are published. Those take longer to work out than h does.
select * from limits
where not is_pattern
