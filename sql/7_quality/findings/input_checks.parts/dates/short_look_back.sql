-- The extract starts too late for some cases' history.
-- Needs: cohort.first_in_years or risk.look_back_years.
with longest_look_backs as (
    select indicator, max(look_back_years) as years from code_lists
    group by indicator
),

look_backs as (
    select indicator, years, count(*) as cases
    from cases
    inner join longest_look_backs using (indicator)
    cross join extract_span
    where admitted - to_years(years) < date_trunc('month', first_discharged)
    group by all
)

select
    indicator,
    cases as affected,
    format(
        'The extract starts too late for the {}-year look-back of {:,} cases, so their history is incomplete.',
        years, cases
    ) as note,
    'Add earlier episodes, or set a baseline that starts later.' as advice
from look_backs
