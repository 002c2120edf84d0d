-- One finding per indicator with cases that could not be given a risk, and so are on no chart. A rolling model is
-- fitted on the months before each case, and there is none if every case or no case in those months had the event.
with unscored as (
    -- All of the indicator's cases, less those in unit_months, which counts only cases that have a risk.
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
