-- Recent days with far more discharges than a day can have: three times the ninetieth percentile of the last 61 days
-- with any, and five standard deviations more. Some systems give the extract's day to every patient who is still in
-- hospital, and their outcomes are not yet known. All hospitals together are judged too, as small ones show too little.
-- A single hospital may close its long stays at every month's end. So its own day must be among its last seven, and
-- have twice as many as any other.
with days as (
    select hospital, discharged, sum(episodes) as episodes, grouping(hospital) = 1 as is_all
    from hospital_days
    group by discharged, rollup (hospital)
),

recent as (
    select *, row_number() over (partition by is_all, hospital order by discharged desc) as days_back from days
    qualify days_back <= 61
),

usual as (
    select hospital, is_all, quantile_disc(episodes, 0.9) as busy_day, max(episodes, 2)[2] as second_busiest
    from recent
    group by hospital, is_all
    having count(*) > 10
),

crowded as (
    select recent.hospital, recent.is_all, discharged as census_day
    from recent
    inner join usual on recent.is_all = usual.is_all and recent.hospital is not distinct from usual.hospital
    where
        episodes >= greatest(if(days_back = 1, 15, 30), 3 * busy_day, busy_day + 5 * sqrt(busy_day))
        and (recent.is_all or (days_back <= 7 and episodes >= 2 * second_busiest))
)

select distinct hospital_days.hospital, census_day, episodes
from crowded
inner join hospital_days on census_day = discharged
where is_all or crowded.hospital is not distinct from hospital_days.hospital
