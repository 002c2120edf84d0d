-- One row per code and list that it falls in. A range matches by prefix, and a code can be in several lists.
-- Codes are compared as the tabular list orders them: C43.1 as it stands, and C4A.1, which follows C43, as C43A1.
with codes as (
    select distinct code, coalesce(sorts_as, left(code, 3) || '.') || substring(code, 4) as in_list_order
    from code_dictionary
    left join lettered_categories on left(code, 3) = category
    where is_icd10
),

matches as (
    select distinct code, list_id
    from codes
    inner join code_ranges on in_list_order >= first_code and left(in_list_order, length(last_code)) <= last_code
)

select
    code,
    list_id,
    indicator,
    used_by,
    look_back_years,
    bool_or(used_by = 'outcome.codes') over (partition by indicator, code) as is_outcome
from matches
inner join code_lists using (list_id)
