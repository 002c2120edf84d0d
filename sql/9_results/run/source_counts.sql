-- One row per mapped input and source that its query reads: the rows that went in, and those that came out.
select input, source, source_rows, rows_read as input_rows
from input_sources
inner join input_counts using (input)
order by input <> 'episodes', input, source
