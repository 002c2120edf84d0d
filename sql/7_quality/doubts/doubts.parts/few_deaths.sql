-- Could unrecorded deaths explain a good result? There is one row per result that is checked for data problems (an
-- alert's cases, or a unit's months in the comparison between units) with fewer deaths than expected (`gap` < 0), at a
-- hospital that records almost none for some diagnosis or year. The row has a sentence for readers, and no corrected
-- figures can be given. A unit with too few events overall to be compared gets not_comparable.sql instead.
select distinct
    period_id,
    'few_deaths' as doubt,
    'The hospital records almost no deaths among some kinds of patient who often die at other hospitals' as words
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join compared_units using (indicator, unit)
inner join input_checks on judged_periods.indicator = input_checks.indicator and hospital = input_checks.unit
-- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
where is_own and comparable and file = 'few_deaths' and gap < 0
