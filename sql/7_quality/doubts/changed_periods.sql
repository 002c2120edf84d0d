-- Finds the changes in recording that may explain a result. A result (`period_id`) is an alert, or a unit's comparison
-- with other units. There is one row per result and change that began before the result ended, at its hospital or at
-- all hospitals. `role` says what the indicator uses the changed column for: its cohort, risk model or outcome.
with roles as (
    -- `used_by` names the setting that reads the column, such as cohort.exclude.
    select distinct indicator, column_name, split_part(used_by, '.', 1) as role from used_columns
)

select distinct
    period_id,
    role,
    changes.* exclude (indicator, unit, from_date, to_date),
    changes.from_date as changed_from,
    changes.unit is null as is_everywhere,
    format(
        'What changed in {} in how you record "{}"?',
        strftime(changed_from, '%B %Y'), replace(column_name, '_', ' ')
    ) as question
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join recording_changes as changes using (indicator)
inner join roles using (indicator, column_name)
where
    -- Only lasting changes count: those that hold `since` some month. An empty unit means all hospitals.
    stretch = 'since' and judged_periods.to_date >= changes.from_date
    and (changes.unit <> coalesce(hospital, judged_periods.unit)) is not true
    -- A change at all hospitals affects only results that are measured against a baseline, not against each other.
    and (changes.unit is not null or against_baseline)
