-- The columns of doubtful_links, which has one row per case and reason to distrust its patient_id. `fault` completes a
-- sentence that begins "12 stays". A fault that `is_everywhere` is reported once, for all hospitals together.
select
    null::varchar as indicator,
    null::bigint as case_key,
    null::varchar as fault,
    null::varchar as advice,
    null::boolean as is_everywhere
where false
