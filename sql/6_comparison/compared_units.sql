-- One row per unit and comparison that it takes part in. `is_own` marks the one that gives the unit its figure: that of
-- its peer group, or else that of all units. Where over 10% of cases have the event, the outcome `is_common`, and
-- Poisson limits would be too wide.
select
    comparisons.*,
    from_date,
    to_date,
    poisson_level,
    overdispersed_level,
    compared_with,
    sum(expected::decimal(38, 6)) over compared > sum(cases) over compared / 10 as is_common
from comparisons
inner join compared_periods using (indicator)
inner join monitor_definitions using (indicator)
inner join comparison_words as words
    on
        (comparisons.indicator, comparisons.is_recalibrated) = (words.indicator, words.is_recalibrated)
        and comparisons.peer_group is not distinct from words.peer_group
window compared as (partition by comparisons.indicator, comparisons.peer_group)
