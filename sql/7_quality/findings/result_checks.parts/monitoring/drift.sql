-- One finding per month in which the events of all units together are far from what the risk model expects, unless a
-- `shared_change` in some indicator covers that month.
select
    indicator,
    strftime(month, '%Y-%m') as subject,
    cases as affected,
    format(
        'In {0}, all {1}s together had {2:,} {3}, against {4:,.0f} expected. The cause is more likely to be in the '
        || 'data, or in how the expected number is worked out, than in any one {1}.',
        strftime(month, '%B %Y'), replace(unit_type, '_', ' '), observed, event_name, expected
    ) as message,
    case when drift.month >= advised_from then renewal_line end as advice
from drift
inner join outcome_descriptions using (indicator)
inner join monitor_definitions using (indicator)
inner join unit_definitions using (indicator)
left join renewal_advice using (indicator)
anti join shared_changes on drift.month = shared_changes.month and stands_out
where drifting and monitored
