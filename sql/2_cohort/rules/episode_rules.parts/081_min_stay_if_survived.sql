-- Candidates who left alive after fewer than so many days. Deaths are kept however short the stay.
-- Source: the 4 days for infarction and stroke are this project's default.
select
    cohort_definitions.indicator,
    format('survived with a stay under {} days', cohort.min_stay_if_survived) as rule,
    case_key
from cohort_definitions
left join candidates
    on
        cohort_definitions.indicator = candidates.indicator
        and not died
        and discharged - admitted < cohort.min_stay_if_survived
where cohort.min_stay_if_survived > 0
