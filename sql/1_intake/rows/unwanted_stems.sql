-- The three-character principal codes that no indicator can use, so that their episodes need not be kept whole.
-- There are none if an indicator takes any diagnosis, or follows patients across their episodes.
with stems as (
    select chr(letters.letter::integer) || lpad(numbers.digits::varchar, 2, '0') as stem
    from range(65, 91) as letters (letter)
    cross join range(100) as numbers (digits)
),

cohort_ranges as (
    select first_code, last_code
    from code_ranges
    inner join code_lists using (list_id)
    where used_by = 'cohort.principal_diagnosis'
)

select stem
from stems
where
    not exists (
        select 1 from cohort_definitions
        where cohort.principal_diagnosis is null
    )
    and not exists (select 1 from linking_indicators)
    and not exists (
        select 1 from cohort_ranges
        where stem || '.' >= left(first_code, 4) and left(stem || '.', length(last_code)) <= last_code
    )
