-- Chooses the comparison period: the months over which units are compared with one another. One row per indicator. The
-- period is the last `comparison_months` monitored months, leaving out provisional months, whose records are still
-- arriving. Until there is such a month (`has_begun`), the baseline is used. The period does not depend on the
-- outcomes, so confidence intervals over it are valid.
with begun as (
    select indicator, bool_or(is_monitored and (month >= provisional_from) is not true) as has_begun
    from unit_months
    inner join indicator_dates using (indicator)
    group by indicator
),

settled as (
    select *, least(monitor_to, provisional_from - 1) as settled_to from indicator_dates
)

select
    indicator,
    if(
        has_begun,
        greatest(
            -- `covered_to` is the last day that the extract covers.
            monitor_from, (date_trunc('month', least(settled_to, covered_to)) - to_months(comparison_months - 1))::date
        ),
        baseline_from
    ) as from_date,
    if(has_begun, settled_to, least(baseline_to, last_discharged)) as to_date
from settled
inner join monitor_definitions using (indicator)
inner join begun using (indicator)
-- Leave out the copies of an indicator that change one rule for a sensitivity analysis.
anti join variations using (indicator)
cross join extract_span
