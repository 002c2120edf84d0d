-- One row per code and list that it falls in. A range matches by prefix, and a code can be in several lists.
-- Codes are compared as the tabular list orders them: C43.1 as it stands, and C4A.1, which follows C43, as C43A1.
with sortable as (
    select code, coalesce(sorts_as, left(code, 3) || '.') || substring(code, 4) as in_list_order
    from code_dictionary
    left join lettered_categories on left(code, 3) = category
    where is_icd10
),

-- So that a code is compared only with the ranges that reach its letter.
ranges_by_letter as (
    select *, unnest(generate_series(ascii(first_code), ascii(last_code))) as letter from code_ranges
)

select distinct code, list_id
from sortable
inner join ranges_by_letter on ascii(code) = letter
where in_list_order >= first_code and left(in_list_order, length(last_code)) <= last_code
