-- Candidates discharged on a day that the indicator leaves out, ends included, such as the months of a pandemic.
-- Source: this project. No built-in indicator has such a rule.
-- Empty unless an indicator uses: cohort.exclude_dates.
select excluded_dates.indicator, format('discharged from {} to {}', lowest, highest) as rule, listed, case_key
from excluded_dates
left join candidates on excluded_dates.indicator = candidates.indicator and discharged between lowest and highest
