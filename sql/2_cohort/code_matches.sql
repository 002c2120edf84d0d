-- One row per code and group that it falls in. A range matches by prefix, and a code can be in several groups.
with codes as (
    select distinct code from code_dictionary
    where regexp_matches(code, '^[A-Z][0-9]')
),

matches as (
    select distinct code, group_id
    from codes
    inner join code_ranges on code >= first_code and left(code, length(last_code)) <= last_code
)

select
    code,
    group_id,
    indicator,
    used_by,
    look_back_years,
    bool_or(used_by = 'outcome.codes') over (partition by indicator, code) as is_outcome
from matches
inner join code_groups using (group_id)
