-- Could unrecorded deaths explain a good result? A result (`period_id`) is an alert, or a unit's comparison with other
-- units. It gets one row if it has fewer deaths than expected, and its hospital records almost none for some diagnosis
-- or year. The row has a sentence for readers, and no corrected figures.
select distinct
    period_id,
    'few_deaths' as doubt,
    'The hospital records almost no deaths among some kinds of patient who often die at other hospitals' as words
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join compared_units using (indicator, unit)
-- Those hospitals are found by few_deaths.sql in input_checks.parts. The column `file` names the part that gave a row.
inner join input_checks on judged_periods.indicator = input_checks.indicator and hospital = input_checks.unit
-- `is_own` picks the unit's published comparison, and `gap` is observed minus expected deaths. A unit with too few
-- events to be `comparable` gets its row from not_comparable.sql instead.
where is_own and comparable and file = 'few_deaths' and gap < 0
