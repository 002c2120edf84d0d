-- The caller's list as one text, which DuckDB carries through joins ten times as fast as a list.
select list_aggregate(diagnosis_codes::varchar[], 'string_agg', chr(31)) as joined_codes
