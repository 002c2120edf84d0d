-- The columns of each VLAD that has too many cases to draw at once, as JSON. The heights of the curve and of each limit
-- are in hundredths, each as a step from the one before, which compresses to a third.
with long_charts as (
    select indicator, unit from unit_status
    where indicator = $indicator and unit in (select unnest($units::varchar[])) and cases > $most
),

heights as (
    select unit, case_number, 'vlad' as line, 0 as level, round(100 * vlad::double)::integer as height
    from vlad
    semi join long_charts using (indicator, unit)
    union all
    select unit, case_number, direction as line, level, round(100 * limit_value::double)::integer as height
    from vlad_limits
    semi join long_charts using (indicator, unit)
),

steps as (
    select *, height - lag(height, 1, 0) over (partition by unit, line, level order by case_number) as step
    from heights
),

listed as (
    select unit, line, level, list(step order by case_number) as steps
    from steps
    group by all
),

lines as (
    select unit, list(struct_pack(line, steps) order by line, level) as lines
    from listed
    group by unit
),

cases as (
    select
        unit,
        list(segment order by case_number) as segment,
        list(episode_id order by case_number) as episode_id,
        list(discharged order by case_number) as discharged,
        list(observed::integer order by case_number) as observed,
        list(round(expected::double, 4) order by case_number) as expected
    from vlad
    semi join long_charts using (indicator, unit)
    group by unit
)

select unit, to_json(struct_pack(segment, episode_id, discharged, observed, expected, lines))::varchar as packed
from cases
inner join lines using (unit)
