-- Whom a unit may be compared with, in words.
with peer_groups as (
    select indicator, peer_group from unit_peers
    union
    select indicator, null as peer_group from monitor_definitions
)

select
    indicator,
    peer_group,
    is_recalibrated,
    case
        when not is_recalibrated then 'the risk model alone, as there are fewer than five comparable units'
        when peers is null then 'all comparable units'
        when peer_group is null then 'all comparable units, for want of five comparable peers'
        else format('comparable units whose {} is {}', replace(peers, '_', ' '), peer_group)
    end as compared_with
from peer_groups
inner join monitor_definitions using (indicator)
cross join unnest([true, false]) as either (is_recalibrated)
