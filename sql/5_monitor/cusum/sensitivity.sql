-- Does a signal depend on how the indicator is defined? A variation is a copy of the indicator with one rule changed,
-- such as keeping transfers. For each unit and direction (worse or better) with a signal, there is one row per
-- variation, which says whether the unit still signals. A variation that could not be fitted is left out.
-- Empty unless an indicator uses: monitor.sensitivity.
with tallies as (
    select base_indicator as indicator, unit, direction, variation, count(*) as crossed
    -- A crossing is a signal on any chart, and `base_indicator` is the indicator that the variation copies.
    from crossings
    inner join variations using (indicator)
    group by base_indicator, unit, direction, variation
),

charted_variations as (
    select base_indicator as indicator, variation
    from variations
    semi join charts using (indicator)
)

select indicator, unit, direction, variation, coalesce(crossed, 0) as signals, crossed is not null as still_signals
from (select distinct indicator, unit, direction from signals) as signalled
inner join charted_variations using (indicator)
left join tallies using (indicator, unit, direction, variation)
order by indicator asc, unit asc, direction desc, variation asc
