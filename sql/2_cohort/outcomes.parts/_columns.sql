-- What an outcome's file may give. See docs/development.md.
select
    null::varchar as indicator,
    null::bigint as case_key,
    null::boolean as observed,
    null::boolean as survivors_only,
    null::boolean as died_in_care,
    null::varchar as followed_in,
    null::date as follow_up_start,
    null::date as last_follow_up_start,
    null::integer as spell
where false
