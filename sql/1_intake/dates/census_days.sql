-- Each hospital's last day, if it has far more discharges than a day can: three times the ninetieth percentile of its
-- last 60 days with any, and five standard deviations more. Some systems give that day to every patient who is still in
-- hospital, and their outcomes are not yet known. All hospitals together are judged too, as small ones show too little.
-- One that closes its long stays at every month's end has had such days before, so the last must be twice any of those.
with days as (
    select hospital, discharged, sum(episodes) as episodes, grouping(hospital) = 1 as is_all
    from hospital_days
    group by discharged, rollup (hospital)
),

recent as (
    select *, row_number() over (partition by is_all, hospital order by discharged desc) as days_back from days
    qualify days_back <= 61
),

crowded as (
    select
        hospital,
        is_all,
        max(discharged) as census_day,
        arg_max(episodes, discharged) as on_last_day,
        quantile_disc(episodes, 0.9) filter (where days_back > 1) as busy_day,
        max(episodes) filter (where days_back > 1) as busiest_day
    from recent
    group by hospital, is_all
    having count(*) > 10 and on_last_day >= greatest(10, 2 * busiest_day, 3 * busy_day, busy_day + 5 * sqrt(busy_day))
)

select distinct hospital_days.hospital, census_day, episodes
from crowded
inner join hospital_days on census_day = discharged
where is_all or crowded.hospital is not distinct from hospital_days.hospital
