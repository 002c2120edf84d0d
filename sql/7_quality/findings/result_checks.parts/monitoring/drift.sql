-- The table `drift` marks a month in which all units together are far from what the model expects, and no
-- indicator has a `shared_change` then.
select
    indicator,
    strftime(month, '%Y-%m') as subject,
    cases as affected,
    format(
        'In {}, all units together had {:,} {} where the risk model expects {:.0f}. '
        || 'That points at the data or the model, not at one unit.',
        strftime(month, '%Y-%m'), observed, event_name, expected
    ) as message,
    case when drift.month >= advised_from then renewal_line end as advice
from drift
inner join outcome_descriptions using (indicator)
inner join monitor_definitions using (indicator)
left join renewal_advice using (indicator)
anti join shared_changes on drift.month = shared_changes.month and stands_out
where drifting and monitored
