-- One row per judged period and change in recording that it reaches past, at its unit's hospital or at all. The `role`
-- says what the indicator reads the column for: its cohort, its risk or its outcome.
with roles as (
    select distinct indicator, column_name, split_part(used_by, '.', 1) as role from used_columns
)

select distinct
    period_id,
    role,
    changes.* exclude (indicator, unit, from_date, to_date),
    changes.from_date as changed_from,
    changes.unit is null as is_everywhere,
    format('What changed in the recording of {} in {}?', column_name, strftime(changed_from, '%B %Y')) as question
from judged_periods
inner join unit_hospitals using (indicator, unit)
inner join recording_changes as changes using (indicator)
inner join roles using (indicator, column_name)
where
    stretch = 'since' and judged_periods.to_date >= changes.from_date
    and (changes.unit <> coalesce(hospital, judged_periods.unit)) is not true
    -- A change at all hospitals moves none of them against the others.
    and (changes.unit is not null or against_baseline)
