-- Each ROC curve from its origin, thinned to the last point in each 200th of its length.
with points as (
    select
        indicator,
        curve,
        1 - others_below / all_others as false_positive_rate,
        (events_above + events) / all_events as true_positive_rate
    from ranked_risks
    where all_events > 0 and all_others > 0
    qualify row_number() over (
        partition by indicator, curve, ceil(100 * (false_positive_rate + true_positive_rate)) order by risk
    ) = 1
),

with_origin as (
    select * from points
    union all
    select distinct indicator, curve, 0 as false_positive_rate, 0 as true_positive_rate from points
)

select
    indicator,
    curve,
    (row_number() over (partition by indicator, curve order by false_positive_rate, true_positive_rate) - 1)::integer
        as point,
    false_positive_rate,
    true_positive_rate
from with_origin
