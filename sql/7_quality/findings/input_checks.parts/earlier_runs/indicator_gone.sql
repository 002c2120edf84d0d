-- One finding per indicator that has active alerts but is no longer in vladdb.toml. Its alerts are withdrawn, which may
-- not be intended if it was only renamed.
select
    count(*) as affected,
    format('The indicator {} has been removed, so its alerts are withdrawn ({:,} in all).', gone, count(*)) as message,
    gone as subject,
    'If you renamed it, put the old key back to keep its model, alerts and reviews.' as advice
from (
    -- An alert on a diagnosis group is stored under the name indicator/group.
    select regexp_replace(indicator, '/.*', ' by diagnosis group') as gone
    from stored_alerts
    anti join indicator_definitions using (indicator)
    anti join group_indicators using (indicator)
    where state = 'active'
) as lost
group by gone
