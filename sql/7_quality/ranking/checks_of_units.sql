-- Collects the figures that show whether a unit's excess of events over the other units is robust. There is one row per
-- indicator, comparable unit and check, with its observed and expected events in the months that are compared. A check
-- is the published comparison itself, another way of working out the expected events, or a correction for a possible
-- data problem. `explains` is true if the check accounts for the excess.
-- To save time, a preview of this table skips: found_alerts and corrected_cusums.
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
            'In the main comparison, it had {:,} {} against {:,.1f} expected.',
            observed, if(observed = 1, rtrim(event_name, 's'), event_name), expected
        ) as description
    from compared_units
    inner join outcome_descriptions using (indicator)
    semi join event_kinds using (indicator)
    -- A unit can be compared both with its peers and with all units, and `is_own` marks the published comparison.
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
-- quantified_caveats also has rows for alerts, which are not wanted here.
where period = 'compared'
