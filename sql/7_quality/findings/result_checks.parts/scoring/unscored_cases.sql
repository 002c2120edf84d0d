-- Cases have no rolling model, since the months before them have no events, or nothing else.
with unscored as (
    select indicator, (any_value(whole.cases) - sum(unit_months.cases))::bigint as cases
    from defined_indicators as whole
    inner join unit_months using (indicator)
    group by indicator
)

select
    indicator,
    cases as affected,
    format(
        '{:,} cases have no model, since the months before them have no events or no others. They are not charted.',
        cases
    ) as message,
    'Lengthen rolling_months.' as advice
from unscored
where cases > 0
