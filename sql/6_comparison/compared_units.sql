-- One row per unit and comparison that it takes part in. `is_own` marks the one that gives the unit its figure: that of
-- its peer group, or else that of all units.
select
    comparisons.*,
    from_date,
    to_date,
    poisson_level,
    overdispersed_level,
    case
        when not is_levelled then 'the risk model alone, as there are fewer than five comparable units'
        when peers is null then 'all comparable units'
        when peer_group is null then 'all comparable units, for want of five comparable peers'
        else format('comparable units whose {} is {}', replace(peers, '_', ' '), peer_group)
    end as compared_with
from comparisons
inner join compared_periods using (indicator)
inner join monitor_definitions using (indicator)
