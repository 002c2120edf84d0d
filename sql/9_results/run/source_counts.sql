-- One row per mapped input and source that its query reads, with the rows that went in and came out. It shows whether
-- the mapping dropped or multiplied rows.
select input, source, source_rows, rows_read as input_rows
from input_sources
inner join input_counts using (input)
order by input <> 'episodes', input, source
