-- One row per result that is checked for data problems (an alert's cases, or a unit's months in the comparison between
-- units) and change in recording that began before it ended, at its hospital or at all hospitals. Such a change may
-- explain the result. `role` says what the indicator uses the changed column for: its cohort, its risk model or its
-- outcome.
with roles as (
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
    -- A change at all hospitals does not affect how they compare with each other.
    and (changes.unit is not null or against_baseline)
