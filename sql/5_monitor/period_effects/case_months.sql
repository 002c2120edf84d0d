-- One row per scored case, with the `month` and `diagnosis` that decide which period effect (the change that all units
-- share) applies to it. The diagnosis is its diagnosis group, unless it has a new diagnosis that the baseline lacked.
-- Kept as: a view.
select
    scored_cases.*,
    date_trunc('month', discharged)::date as month,
    coalesce(discharged >= new_from, false) as is_new,
    coalesce(if(is_new, new_category, diagnosis_group), '') as diagnosis
from scored_cases
left join new_diagnoses using (indicator, new_category)
