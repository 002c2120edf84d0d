-- This run's findings for a reader. `subject` tells whether one is new: it is the message without its counts, days and
-- examples, which move from run to run, but with the months that it names.
select
    kind,
    indicator,
    unit,
    regexp_replace(
        regexp_replace(message, '\d{4}-\d\d-\d\d|such as \S*', '', 'g'), '(\d{4}-\d\d)|\d[\d,.]*', '\1', 'g'
    ) as subject,
    message,
    affected
from data_quality
where audience = 'reader'
