-- One row: the size of the extract, its first and last dates, and the dates that it covers. Those leave out months at
-- either end with under a twentieth of the usual episodes, so that one stray date cannot close follow-up windows, end
-- a baseline or thin out volumes. The usual month is that of the middle episode, which strays hardly move.
with months as (
    select sum(episodes) as episodes, min(first_discharged) as first_discharged, max(last_discharged) as last_discharged
    from hospital_months
    group by month
),

ranked as (
    select *, sum(episodes) over (order by episodes) >= sum(episodes) over () / 2 as is_busy
    from months
),

judged as (
    select *, 20 * episodes >= min(case when is_busy then episodes end) over () as is_filled
    from ranked
)

select
    (select count(*) from episode_rows) as rows_read,
    coalesce(sum(episodes), 0)::bigint as usable_episodes,
    min(first_discharged) as first_discharged,
    max(last_discharged) as last_discharged,
    min(first_discharged) filter (where is_filled) as covered_from,
    max(last_discharged) filter (where is_filled) as covered_to
from judged
