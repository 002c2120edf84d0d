-- This run's alerts with their ids: carried over where a stored alert claims them, and otherwise new.
with totals as (
    select
        group_id,
        count(*)::integer as cases,
        sum(observed)::integer as observed,
        sum(exact_expected)::double as expected
    from found_episodes
    group by group_id
),

heirs as (
    select distinct group_id, heir from alert_claims
)

select
    coalesce(
        heir,
        (select coalesce(max(alert_id), 0) from stored_alerts)
        + row_number() over (partition by heir order by signalled_on, group_id)
    )::integer as alert_id,
    * exclude (heir)
from found_alerts
inner join totals using (group_id)
left join heirs using (group_id)
