-- The volume and cases of each chart, and a row with no unit for a unit of median volume.
-- A unit with no volume of its own takes the median one.
with medians as (
    select indicator, head_start, median(cases_per_month) as median_volume
    from volumes
    inner join monitor_definitions using (indicator)
    group by all
),

charts as (
    select indicator, unit, list(cases order by segment) as segment_cases
    from segments
    group by all
)

select indicator, unit, coalesce(cases_per_month, median_volume) as cases_per_month, segment_cases, head_start
from charts
inner join medians using (indicator)
left join volumes using (indicator, unit)

union all

select indicator, null as unit, median_volume as cases_per_month, [] as segment_cases, head_start
from medians
