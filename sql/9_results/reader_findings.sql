-- This run's findings for a reader. The next run knows them by their kind, indicator, unit and subject.
select kind, indicator, unit, subject, message, affected
from data_quality
where audience = 'reader'
