-- Each chart that the report has, in order of `concern`: a worse signal, the latest first; then the whole percentage of
-- the way to a worse limit, as the grid prints it; and at a tie, better last. A diagnosis group's chart is included
-- once it has an alert, and its worse signal counts for the whole chart too.
with last_signals as (
    select indicator, unit, direction as status, max(discharged) as signalled_on
    from signals
    group by all
),

charts as (
    select
        unit_status.* replace (coalesce(unit_status.name, unit) as name),
        signalled_on,
        dense_rank() over (
            order by
                case when status = 'worse' then coalesce(signalled_on, last_discharged) end nulls first,
                case when status <> 'worse' then floor(100 * least(coalesce(nearness_worse, 0), 1)) end,
                status <> 'better'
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
