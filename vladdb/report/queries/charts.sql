-- Each charted unit as it stands, worse before better. `concern` gives that order: a worse signal, the latest first;
-- then the whole percentage of the way to a worse limit, as the grid prints it; and at a tie, better last.
-- Of the charts by diagnosis group, the report has only those with an alert, and the whole chart takes their concern.
with last_signals as (
    select indicator, unit, direction as status, max(discharged) as signalled_on
    from signals
    group by all
),

charts as (
    select
        unit_status.* replace (coalesce(unit_status.name, unit) as name),
        signalled_on,
        if(
            status = 'worse',
            1000 + (coalesce(signalled_on, last_discharged) - date '0001-01-01'),
            floor(100 * least(coalesce(nearness_worse, 0), 1)) + if(status = 'better', 0, 0.5)
        ) as own_concern
    from unit_status
    left join last_signals using (indicator, unit, status)
    where chart_group is null or (indicator, unit) in (select (indicator, unit) from alerts)
)

select
    *,
    greatest(
        own_concern,
        max(own_concern) filter (where status = 'worse') over (partition by base_indicator, unit)
    ) as concern
from charts
order by concern desc, own_concern desc, lower(name) asc, unit asc, indicator asc
