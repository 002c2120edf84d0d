-- One row per comparable unit and way of working out its comparison with the others: as published, under each
-- sensitivity check, and without each possible data problem.
-- Ignores: found_alerts and corrected_cusums.
with published as (
    select
        indicator,
        unit,
        'as_published' as check_name,
        observed,
        expected,
        information as variance,
        (observed - expected) / sqrt(nullif(information, 0)) as z,
        false as explains,
        format(
            'As published, it had {:,} {} against {:,.1f} expected.',
            observed, if(observed = 1, rtrim(event_name, 's'), event_name), expected
        ) as description
    from compared_units
    inner join outcome_descriptions using (indicator)
    semi join event_kinds using (indicator)
    where is_own and comparable
)

select * from published

union all by name

select
    indicator,
    unit,
    doubt as check_name,
    observed,
    expected,
    variance,
    z,
    check_data_first as explains,
    message as description,
    question
from quantified_caveats
semi join published using (indicator, unit)
where period = 'compared'
