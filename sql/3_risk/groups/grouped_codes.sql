-- Each code's diagnosis group: its own if there is one, else its chapter's, else `other`. A category that the
-- baseline lacked is a `new_category`.
-- Empty unless an indicator uses: risk.by_diagnosis.
with baseline_categories as (
    select distinct indicator, unnest(categories) as category, true as is_known from model_groups
),

with_categories as (
    select distinct indicator from baseline_categories
)

select
    code_classes.indicator,
    principal_code,
    category,
    chapter,
    coalesce(own.diagnosis_group, of_chapter.diagnosis_group, 'other') as diagnosis_group,
    if(is_known is null and code_classes.indicator in (select indicator from with_categories), category, null)
        as new_category
from code_classes
left join baseline_categories using (indicator, category)
left join model_groups as own on code_classes.indicator = own.indicator and own_group = own.diagnosis_group
left join model_groups as of_chapter
    on code_classes.indicator = of_chapter.indicator and chapter = of_chapter.diagnosis_group
