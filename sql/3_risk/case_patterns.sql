-- One row per case, with its risk pattern and its slice of time. Cases with the same terms and diagnosis group share a
-- pattern. Slices are cut wherever a model or a period begins or ends, so that each of those is a sum of slices.
with patterns as (
    -- The outer hash keeps two terms from cancelling when their values are swapped.
    select case_key, bit_xor(hash(hash(variable_order, level, value))) as pattern_id
    from case_terms
    group by case_key
),

edges as (
    select indicator, unnest([fitted_from, fitted_to + 1, applied_from, applied_to + 1]) as slice_from
    from fit_periods
    union
    select indicator, unnest([period_from, period_to + 1]) as slice_from
    from periods
),

case_days as (
    select distinct indicator, discharged from cases
),

slices as (
    select case_days.indicator, discharged, slice_from
    from case_days
    asof left join edges on case_days.indicator = edges.indicator and discharged >= slice_from
)

select
    case_key,
    indicator,
    unit,
    episode_id,
    discharged,
    observed,
    slice_from,
    diagnosis_group,
    xor(coalesce(pattern_id, 0), if(diagnosis_group is null, 0, hash(diagnosis_group))) as pattern_id
from cases
inner join slices using (indicator, discharged)
left join patterns using (case_key)
left join grouped_codes using (indicator, principal_code)
