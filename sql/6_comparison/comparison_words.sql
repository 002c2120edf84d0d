-- The words that tell a reader whom a unit is compared with, such as "all comparable hospitals". One row per indicator,
-- peer group (null for all units together) and value of `is_recalibrated`. Later steps pick the row that applies.
with peer_groups as (
    select indicator, peer_group from unit_peers
    union
    select indicator, null as peer_group from monitor_definitions
),

nouns as (
    select indicator, format('comparable {}s', replace(unit_type, '_', ' ')) as others from unit_definitions
)

select
    indicator,
    peer_group,
    is_recalibrated,
    case
        -- The step `comparisons` recalibrates risks to a group's results only if it has five or more comparable units.
        when not is_recalibrated then 'the risk model alone, because fewer than five can be compared'
        -- `peers` names the column that divides units into peer groups, if the indicator has one.
        when peers is null then 'all ' || others
        when peer_group is null then format('all {}, because fewer than five are like it', others)
        else format('{} whose {} is {}', others, replace(peers, '_', ' '), peer_group)
    end as compared_with
from peer_groups
inner join monitor_definitions using (indicator)
inner join nouns using (indicator)
cross join unnest([true, false]) as either (is_recalibrated)
