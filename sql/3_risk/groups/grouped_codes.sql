-- Each code's diagnosis group: its own if there is one, else its chapter's, else `other`. A category that the
-- baseline lacked is a `new_category`.
-- Needs: risk.by_diagnosis.
with known as (
    select indicator, flatten(list(categories)) as known_categories from model_groups
    group by indicator
)

select
    code_classes.indicator,
    principal_code,
    category,
    chapter,
    coalesce(own.diagnosis_group, of_chapter.diagnosis_group, 'other') as diagnosis_group,
    case when len(known_categories) > 0 and not list_contains(known_categories, category) then category end
        as new_category
from code_classes
inner join known using (indicator)
left join model_groups as own on code_classes.indicator = own.indicator and own_group = own.diagnosis_group
left join model_groups as of_chapter
    on code_classes.indicator = of_chapter.indicator and chapter = of_chapter.diagnosis_group
