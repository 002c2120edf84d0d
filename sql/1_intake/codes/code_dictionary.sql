-- The codes in each distinct text: upper case, without punctuation or the X that pads a three-character code.
-- A space or sign ends a code only where another begins, so "I21 0" is one code and "I10 E11" two. A dot never does:
-- F03.C11 is one code. Of several in a principal diagnosis, the first that is ICD-10 leads.
with divided as (
    select
        written,
        regexp_replace(
            regexp_replace(diagnoses, '([0-9A-Z])\.*[^0-9A-Z.][^0-9A-Z]*([A-Z][0-9]|QA0)', '\1;\2', 'g'),
            '[,|/+]\s*([0-9]{3})', ';\1', 'g'
        ) as codes
    from code_texts
),

pieces as (
    select written, string_split(codes, ';') as parts from divided
),

codes as (
    select
        written,
        generate_subscripts(parts, 1) as position,
        regexp_replace(regexp_replace(unnest(parts), '[^0-9A-Z]', '', 'g'), '^([A-Z][0-9]{2})X+$', '\1') as code
    from pieces
)

select
    written,
    code,
    regexp_matches(code, '^([A-Z][0-9][0-9A-Z]|QA0)') as is_icd10,
    row_number() over (partition by written order by not is_icd10, position) = 1 as is_leading
from codes
where not regexp_full_match(code, '0*|N|NA')
