-- What a file gives for each case whose link is in doubt. A fault that `is_everywhere` is of all hospitals together.
select
    null::varchar as indicator,
    null::bigint as case_key,
    null::varchar as fault,
    null::varchar as advice,
    null::boolean as is_everywhere
where false
