-- One row per episode whose principal diagnosis is empty or not an ICD-10 code, so that no cohort can select it by
-- diagnosis. There are no rows unless some cohort does select by principal diagnosis. Findings count these episodes,
-- because a death among them is on no chart.
with leading_codes as (
    -- `written` is the text as the extract has it, and `code` is a code read from it. ICD-9 codes are mostly digits.
    select written, is_icd10, regexp_full_match(code, '[0-9]{3,5}') as is_icd9
    from code_dictionary
    -- A text can hold several codes, and its first ICD-10 code is taken as the principal diagnosis.
    where is_leading
)

select hospital, discharged, died, principal_diagnosis, is_icd9 is true as is_icd9
from episodes
left join leading_codes on principal_diagnosis = written
-- The second test is true if some indicator selects its cohort by principal diagnosis.
where is_icd10 is not true and 'cohort.principal_diagnosis' in (select used_by from code_lists)
