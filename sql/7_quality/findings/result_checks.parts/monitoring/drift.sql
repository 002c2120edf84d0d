-- One finding per indicator and month in which the events of all units together are far from what the risk model
-- expects. The model may be out of date. Months that a `shared_change` in some indicator covers are skipped.
select
    indicator,
    strftime(month, '%Y-%m') as subject,
    cases as affected,
    format(
        'In {0}, all {1}s together had {2:,} {3}, against {4:,.0f} expected. The cause is more likely to be in the '
        || 'data, or in how the expected number is worked out, than in any one {1}.',
        strftime(month, '%B %Y'), replace(unit_type, '_', ' '), observed, event_name, expected
    ) as message,
    -- Advise renewing the baseline, unless the month is from before the latest baseline took effect (`advised_from`).
    case when drift.month >= advised_from then renewal_line end as advice
from drift
inner join outcome_descriptions using (indicator)
inner join monitor_definitions using (indicator)
inner join unit_definitions using (indicator)
left join renewal_advice using (indicator)
-- A month that `stands_out` is a rise or fall across all units, which has a finding of its own.
anti join shared_changes on drift.month = shared_changes.month and stands_out
-- The table drift marks a month as `drifting` if observed and expected differ by 10% and three standard deviations.
where drifting and monitored
