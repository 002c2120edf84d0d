-- One row per case, in few columns: the only stored copy of the cases. Those with the same terms and diagnosis group
-- share a risk pattern, whose id combines the hashes of its terms. The outer hash keeps two terms from cancelling when
-- their values are swapped.
with shared as (
    select indicator, age, value_set, principal_code, bit_xor(hash(hash(variable_order, level, value))) as terms
    from shared_terms
    group by all
),

own as (
    select case_key, bit_xor(hash(hash(variable_order, level, value))) as terms
    from case_terms
    group by case_key
),

by_code as (
    select
        indicator,
        principal_code,
        xor(hash(concat_ws('/', diagnosis_group, new_category)), coalesce(terms, 0)) as terms
    from grouped_codes
    left join shared using (indicator, principal_code)
),

days as (
    select indicator, slice_id, unnest(generate_series(first_day, last_day, interval 1 day))::date as discharged
    from (
        select *, greatest(slice_from, first_discharged) as first_day, least(slice_to, last_discharged) as last_day
        from slices
        cross join extract_span
    ) as filled
)

select
    case_key,
    episode_key,
    episode_id,
    hospital,
    unit_id,
    cases.discharged,
    observed,
    transfer_out,
    slice_id,
    xor(
        xor(coalesce(own.terms, 0), coalesce(by_code.terms, 0)),
        xor(coalesce(by_age.terms, 0), coalesce(by_values.terms, 0))
    ) as pattern_id
from cases
left join own using (case_key)
left join by_code using (indicator, principal_code)
left join shared as by_age on cases.indicator = by_age.indicator and cases.age = by_age.age
left join shared as by_values on cases.indicator = by_values.indicator and cases.value_set = by_values.value_set
-- Joined last, since DuckDB takes its result for a small one, and would build its hash tables on the cases.
left join days on cases.indicator = days.indicator and cases.discharged = days.discharged
