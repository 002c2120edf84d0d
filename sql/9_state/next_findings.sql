-- The findings for a reader, by which the next run knows those that are new.
select kind, indicator, unit, subject from reader_findings
