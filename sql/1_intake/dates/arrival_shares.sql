-- One row per input and age of month: the share of its records, and of its events, that a month of that age usually
-- has.
-- It is measured on the last six earlier runs whose months have aged since. A change that moved all months alike, such
-- as another hospital joining, is taken out by dividing by the share of months that were nine or more months old.
with aged as (
    select
        run_id,
        input,
        earlier.age,
        earlier.records as records_then,
        present.records as records_now,
        earlier.events as events_then,
        present.events as events_now,
        present.age - earlier.age as months_since
    from stored_arrivals as earlier
    inner join input_months as present using (input, month)
    where months_since > 0
    -- Of several runs on the same months, the last counts.
    qualify
        run_id = max(run_id) over (partition by input, months_since) and dense_rank() over (order by months_since) <= 6
),

rescaled as (
    select
        *,
        coalesce(
            sum(records_now) filter (where age >= 9) over of_run
            / nullif(sum(records_then) filter (where age >= 9) over of_run, 0),
            1
        ) as scale
    from aged
    window of_run as (partition by run_id, input)
)

-- The upper median keeps one late delivery from being taken for the rule.
select
    input,
    age,
    -quantile_disc(-scale * records_then / nullif(records_now, 0), 0.5) as share_of_records,
    -- A few late events among a few are no pattern.
    case
        when sum(events_now - scale * events_then order by run_id) >= 5
            then -quantile_disc(-scale * events_then / nullif(events_now, 0), 0.5)
    end as share_of_events
from rescaled
group by input, age
