-- Each scored case with its month, and the `diagnosis` with which it shares that month's shift: its group, or a new
-- one.
-- Kept as: a view.
select
    scored_cases.*,
    date_trunc('month', discharged)::date as month,
    coalesce(discharged >= new_from, false) as is_new,
    coalesce(if(is_new, new_category, diagnosis_group), '') as diagnosis
from scored_cases
left join new_diagnoses using (indicator, new_category)
