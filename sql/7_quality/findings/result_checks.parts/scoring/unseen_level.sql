-- One note per level (a value of a risk factor) that cases have but their model was not fitted on, so that their risks
-- may be wrong. An earlier check stops the build instead if none of the indicator's models has the level, and a unit
-- has it in ten cases and a twentieth of all its cases.
select
    indicator,
    cases as affected,
    format(
        '{:,} cases have {}, which their model never saw. They are scored as the {}.',
        -- Only a band of a number, such as age, has a `lower_edge`.
        cases, term, if(lower_edge is null, 'reference level', 'nearest band')
    ) as note
from unseen_terms
inner join risk_definitions using (indicator)
where is_published is not true -- unpublished_level.sql reports the rest.
