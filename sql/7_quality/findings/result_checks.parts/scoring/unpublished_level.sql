-- One finding per level (a value of a risk factor) that cases have and a published risk model lacks, so that their
-- risks may be wrong. The advice names any level of the model that no case has, since that may be a misspelling.
with unused_levels as (
    select indicator, split_part(term, '=', 1) as variable, string_agg(distinct term, ', ' order by term) as unused
    from published_terms
    where
        (indicator, term) not in (
            select (indicator, term) from risk_terms
            where entries > 0 -- Some case has the term, which is named variable=level.
        )
    group by all
)

select
    indicator,
    cases as affected,
    format(
        'The published risk model does not cover "{}", which is recorded for {:,} of the patients. Their risks are '
        || 'estimated as if they were in {}.',
        -- Only a band of a number, such as age, has a `lower_edge`.
        replace(term, '=', ': '), cases, if(lower_edge is null, 'its standard category', 'the nearest band')
    ) as message,
    term as subject,
    'Check how the coefficients file spells it.' || coalesce(format(' No case has its {}.', unused), '') as advice
from unseen_terms
inner join risk_definitions using (indicator)
left join unused_levels using (indicator, variable)
where is_published
