-- One row per spline. Given their number, its knots lie at Harrell's quantiles of the baseline, evenly spaced from the
-- outer ones, to six figures. They are kept with the model. Knots that tie count once.
-- Empty unless an indicator uses: risk.splines.
with kept as (
    select * from stored_spline_knots
    semi join kept_models using (indicator, model_hash)
),

counted as (
    select
        indicator,
        variable_order,
        variable,
        knot_count,
        case knot_count when 3 then 0.1 when 7 then 0.025 else 0.05 end::double as outer_share
    from risk_variables
    anti join kept using (indicator, variable)
    where knot_count is not null
),

ranked as (
    select
        indicator,
        variable,
        value,
        sum(sum(cases)) over (partition by indicator, variable order by value) - 1 as last_rank,
        sum(sum(cases)) over (partition by indicator, variable) as all_cases
    from counted
    inner join pattern_values using (indicator, variable_order)
    inner join pattern_counts using (indicator, pattern_id)
    inner join indicator_dates using (indicator)
    where slice_from between baseline_from and baseline_to
    group by indicator, variable, value
),

shares as (
    select
        indicator,
        variable,
        outer_share + unnest(range(knot_count)) * (1 - 2 * outer_share) / (knot_count - 1) as share
    from counted
),

-- Between two cases, a quantile is interpolated, as R does by default.
quantiles as (
    select
        indicator,
        variable,
        share * (all_cases - 1) as wanted_rank,
        min(value) filter (where last_rank >= floor(share * (all_cases - 1))) as below,
        min(value) filter (where last_rank >= ceil(share * (all_cases - 1))) as above
    from shares
    inner join ranked using (indicator, variable)
    group by all
)

select * from kept

union all

select indicator, model_hash, variable, knots
from risk_variables
inner join risk_definitions using (indicator)
anti join kept using (indicator, variable)
where knots is not null

union all

select
    indicator,
    model_hash,
    variable,
    list_sort(list(distinct printf('%.6g', below + (wanted_rank - floor(wanted_rank)) * (above - below))::double))
        as knots
from quantiles
inner join risk_definitions using (indicator)
group by all
