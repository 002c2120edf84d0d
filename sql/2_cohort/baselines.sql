-- One row per baseline: an indicator's first, and one for each renewal that the data has reached. A renewed one is as
-- long as the first, and ends the day before. Each applies to the discharges up to the next.
with listed as (
    select indicator, null as renewed_on, baseline_from, baseline_to from indicator_dates

    union all

    select
        indicator,
        renewed_on,
        (renewed_on - age(baseline_to + 1, baseline_from))::date as baseline_from,
        renewed_on - 1 as baseline_to
    from renewals
    inner join indicator_dates using (indicator)
    where renewed_on <= monitor_to
)

select
    (row_number() over (order by indicator, renewed_on nulls first))::integer as baseline_id,
    indicator,
    baseline_from,
    baseline_to,
    renewed_on is not null as is_renewal,
    coalesce(renewed_on, date '0001-01-01') as applies_from,
    coalesce(lead(renewed_on) over in_turn - 1, date '9999-12-31') as applies_to,
    lead(renewed_on) over in_turn is null as is_current
from listed
window in_turn as (partition by indicator order by renewed_on nulls first)
