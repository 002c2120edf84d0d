-- One row per unit and comparison that it takes part in (with its peer group, or with all units), with its observed and
-- recalibrated expected events and its shrunken effect. `is_own` marks the comparison that is published for the unit.
-- `added_log_odds` is what recalibration adds for every case. An outcome `is_common` if it is expected in over
-- 10% of cases, where Poisson limits would be too wide.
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
