-- Each distinct text that holds diagnoses, in upper case and without what is no diagnosis. One such thing is a code's
-- title, which follows a dash, a colon or a bracket, or is all that follows the code. It may hold what looks like a
-- code, such as vitamin B12. Another is a tumour's morphology: M8140/3, or M81403 where no ICD-10 code has that shape.
with texts as (
    select written from written_codes
    union
    select principal_diagnosis as written from principal_texts
),

without_morphology as (
    select
        written,
        regexp_replace(
            upper(written),
            '\b(M[ -]?)?[89][0-9]{3}\s*/\s*[0-369][0-9]?\b'
            || '|\bM[89][0-9]{3}[-.][0-369]\b|\bM(8[0-3]|9[1589])[0-9]{2}[0-369]\b|\b(NULL|NONE|NAN)\b',
            '',
            'g'
        ) as diagnoses
    from texts
),

without_marked_titles as (
    select
        written,
        regexp_replace(
            regexp_replace(diagnoses, ',\s*([A-Z][0-9][0-9A-Z.]+ - )', ';\1', 'g'),
            '(\b[A-Z][0-9][0-9A-Z.]+[*†]?)\s*(?:[-–:(]\s*\pL{3}|- \pL\PN)[^;|]*', '\1', 'g'
        ) as diagnoses
    from without_morphology
)

select
    written,
    regexp_replace(diagnoses, '(\b[A-Z][0-9][0-9A-Z.]+[*†]?)\s+\pL{3}[^;|]*', '\1', 'g') as diagnoses,
    regexp_matches(without_marked_titles.diagnoses, '\b[A-Z][0-9]{2}[^;|]*\s\pL{3}[^;|]*\b[A-Z][0-9]{2}')
        as is_ambiguous
from without_marked_titles
