-- Candidates whose look-back begins before the extract does. Their missing history would make them look like first
-- admissions, and healthier than later cases. Stray early months that an empty one follows are no part of the extract.
-- Source: this project.
-- Empty unless an indicator uses: cohort.first_in_years or risk.look_back_years.
with longest as (
    select indicator, max(look_back_years) as years from code_lists
    group by indicator
),

last_gap as (
    select max(month) as empty_month
    from extract_months
    cross join extract_span
    where episodes = 0 and month < covered_from
)

select indicator, format('the {}-year look-back begins before the extract does', years) as rule, case_key
from candidates
inner join longest using (indicator)
cross join extract_span
cross join last_gap
cross join settings
where
    admitted - to_years(years)
    < coalesce(episodes_complete_from, empty_month + interval 1 month, date_trunc('month', first_discharged))
