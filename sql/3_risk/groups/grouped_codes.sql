-- Each code's diagnosis group: its own if there is one, else its chapter's, else `other`.
-- Needs: risk.by_diagnosis.
select
    code_classes.indicator,
    principal_code,
    category,
    chapter,
    coalesce(own.diagnosis_group, of_chapter.diagnosis_group, 'other') as diagnosis_group
from code_classes
left join model_groups as own on code_classes.indicator = own.indicator and own_group = own.diagnosis_group
left join model_groups as of_chapter
    on code_classes.indicator = of_chapter.indicator and chapter = of_chapter.diagnosis_group
