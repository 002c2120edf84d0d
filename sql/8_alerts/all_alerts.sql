-- Every alert there has been: this run's, and the others as they last stood.
with doubted as (
    select alert_id from alert_doubts
    where check_data_first
),

raised as (
    select alert_id, bool_or(change = 'reopened') as reopened from alert_changes
    where change in ('appeared', 'returned', 'rose', 'reopened')
    group by alert_id
)

select
    alert_id,
    found.indicator,
    found.unit,
    units.name,
    found.direction,
    'active' as state,
    null::integer as merged_into,
    found.level,
    found.signals,
    found.from_case,
    found.to_case,
    found.from_date,
    found.to_date,
    found.signalled_on,
    found.cases,
    found.observed,
    found.expected,
    found.provisional,
    alert_id in (select alert_id from doubted) as check_data_first,
    responses.response,
    coalesce(kept.first_run_id, run_id) as first_run_id,
    reopened is not null as is_new,
    if(reopened, (select max(review_id) from stored_reviews), kept.reopened_after) as reopened_after,
    found.signal_keys
from active_alerts as found
inner join units using (indicator, unit)
inner join responses on found.direction = responses.direction and least(found.level, 3) = responses.level
left join stored_alerts as kept using (alert_id)
left join raised using (alert_id)
cross join this_run

union all by name

select
    stored_alerts.* replace (
        if(state = 'active', if(continued_id is null, 'withdrawn', 'merged'), state) as state,
        if(state = 'active', continued_id, merged_into) as merged_into,
        false as is_new
    )
from stored_alerts
anti join active_alerts using (alert_id)
left join alert_claims using (alert_id)
