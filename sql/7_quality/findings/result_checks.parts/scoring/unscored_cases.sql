-- One finding per indicator with cases that have no rolling model, because every case or no case in the months before
-- them had the event.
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
        'The charts leave out {:,} of the patients. Their risks could not be estimated, because all the patients in '
        || 'the months before them had the same outcome.',
        cases
    ) as message,
    'Lengthen rolling_months.' as advice
from unscored
where cases > 0
