-- One row per code and list that it falls in, with what the list is for.
select
    code,
    list_id,
    indicator,
    used_by,
    look_back_years,
    bool_or(used_by = 'outcome.codes') over (partition by indicator, code) as is_outcome
from listed_codes
inner join code_lists using (list_id)
