-- A data caveat: one row per judged period with fewer deaths than expected, at a hospital that records almost none for
-- some diagnosis or year. It cannot be quantified. Units that are not comparable get not_comparable.sql instead.
select distinct
    period_id,
    'few_deaths' as doubt,
    'The hospital records almost no deaths among some kinds of patient who often die at other hospitals' as words
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join compared_units using (indicator, unit)
inner join input_checks on judged_periods.indicator = input_checks.indicator and hospital = input_checks.unit
where is_own and comparable and file = 'few_deaths' and gap < 0
