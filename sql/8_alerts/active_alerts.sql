-- This run's alerts with tcontinued_id ids: carried over where a stored alert claims them, and otherwise new.
with totals as (
    select
        group_id,
        count(*)::integer as cases,
        sum(observed)::integer as observed,
        sum(exact_expected)::double as expected
    from found_episodes
    group by group_id
),

continued as (
    select distinct group_id, continued_id from alert_claims
)

select
    coalesce(
        continued_id,
        (select coalesce(max(alert_id), 0) from stored_alerts)
        + row_number() over (partition by continued_id order by signalled_on, group_id)
    )::integer as alert_id,
    * exclude (continued_id)
from found_alerts
inner join totals using (group_id)
left join continued using (group_id)
