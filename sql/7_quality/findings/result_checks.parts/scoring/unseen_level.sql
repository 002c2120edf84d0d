-- Cases have a level that their own fitted model never saw. If no model of the indicator saw it, and a unit has it in
-- ten cases and a twentieth of all, the build stops instead.
select
    indicator,
    cases as affected,
    format(
        '{:,} cases have {}, which their model never saw. They are scored as the {}.',
        cases, term, if(lower_edge is null, 'reference level', 'nearest band')
    ) as note
from unseen_terms
inner join risk_definitions using (indicator)
where is_published is not true
