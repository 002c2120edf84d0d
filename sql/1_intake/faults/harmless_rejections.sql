-- The rejected rows whose loss changes no result: exact copies, and those whose date is a placeholder for "not yet".
select * from rejected_rows
where reason in ('is repeated; the first copy is kept', 'says still in hospital', 'says still alive')
