-- Periods with too few deaths, at a hospital that records almost none for some diagnosis. This cannot be sized.
select distinct
    period_id,
    'few_deaths' as doubt,
    'The hospital records almost no deaths for a diagnosis that brings many elsewhere' as words
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join death_findings on judged_periods.indicator = death_findings.indicator and hospital = death_findings.unit
where kind = 'few_deaths' and gap < 0
