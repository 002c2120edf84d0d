-- This run's alerts, before they have ids: each group of signals, with the totals of its review window.
with totals as (
    select
        found_id,
        count(*)::integer as cases,
        sum(observed)::integer as observed,
        sum(exact_expected)::double as expected
    from found_episodes
    group by found_id
)

select *
from signal_groups
inner join totals using (found_id)
