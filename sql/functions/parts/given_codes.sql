-- The codes in `joined_codes`, as a build reads them. Nearly all are plain, and skip the slower reading.
with cells as (
    select written, regexp_full_match(written, '[A-Z][0-9][0-9](\.?[0-9][0-9]?)?') as is_plain
    from unnest(string_split(joined_codes, chr(31))) as listed (written)
),

written_codes as (
    select written from cells
    where case
        when is_plain then false
        when regexp_full_match(written, '[1-9][0-9][0-9](\.?[0-9][0-9]?)?')
            then error(concat('"', written, '" looks like an ICD-9 code. These functions take ICD-10 codes.'))
        else true
    end
),

principal_texts as (
    select null::varchar as principal_diagnosis
    where false
),

code_texts as (select * from $code_texts)

select code, is_icd10 from $code_dictionary
union all
select replace(written, '.', '') as code, true as is_icd10 from cells
where is_plain
