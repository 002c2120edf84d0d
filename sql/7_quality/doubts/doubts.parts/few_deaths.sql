-- Periods with too few deaths, at a hospital that records almost none for some diagnosis or year. This cannot be sized.
-- Of a unit that is set apart, not_comparable.sql says more.
select distinct
    period_id,
    'few_deaths' as doubt,
    'The hospital records almost no deaths among patients who have many elsewhere' as words
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join compared_units using (indicator, unit)
inner join input_checks on judged_periods.indicator = input_checks.indicator and hospital = input_checks.unit
where is_own and comparable and file = 'few_deaths' and gap < 0
