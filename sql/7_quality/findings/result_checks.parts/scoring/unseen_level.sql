-- Cases have a level that their fitted model never saw.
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
