-- The results of comparing units with one another, which the funnel plot and the ranking read. The Python step
-- `comparisons` calculates each unit's observed and expected events and its shrunken effect. This step adds the period,
-- the funnel's confidence levels, and words that say whom the unit is compared with.
-- One row per indicator, unit and comparison. A unit can be compared both with its peer group and with all units (a
-- null `peer_group`), and `is_own` marks the comparison that is published for it.
select
    comparisons.*,
    from_date,
    to_date,
    poisson_level,
    overdispersed_level,
    compared_with,
    -- An outcome is common if it is expected in over 10% of cases. Poisson limits would then be too wide.
    sum(expected::decimal(38, 6)) over compared > sum(cases) over compared / 10 as is_common
from comparisons
inner join compared_periods using (indicator)
inner join monitor_definitions using (indicator)
inner join comparison_words as words
    on
        (comparisons.indicator, comparisons.is_recalibrated) = (words.indicator, words.is_recalibrated)
        and comparisons.peer_group is not distinct from words.peer_group
window compared as (partition by comparisons.indicator, comparisons.peer_group)
