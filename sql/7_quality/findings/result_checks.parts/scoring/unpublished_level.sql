-- Cases have a level that a published model lacks. Any of its levels that no case has is named, as it may be a
-- misspelling.
with unused_levels as (
    select indicator, split_part(term, '=', 1) as variable, string_agg(distinct term, ', ' order by term) as unused
    from published_terms
    where
        (indicator, term) not in (
            select (indicator, term) from risk_terms
            where entries > 0
        )
    group by all
)

select
    indicator,
    cases as affected,
    format(
        '{:,} cases have {}, which their model never saw. They are scored as the {}.',
        cases, term, if(lower_edge is null, 'reference level', 'nearest band')
    ) || coalesce(format(' No case has its {}.', unused), '') as message,
    term as subject,
    'Check how the coefficients file spells it.' as advice
from unseen_terms
inner join risk_definitions using (indicator)
left join unused_levels using (indicator, variable)
where is_published
