-- One row per finding of this run that is meant for readers. They are stored, so that the next run announces only new
-- ones. It recognises a finding by its kind, indicator, unit and subject, and not by its wording.
select kind, indicator, unit, subject, message, affected
from data_quality
where audience = 'reader'
