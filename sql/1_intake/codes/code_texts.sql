-- Each distinct text that holds diagnoses, in upper case and without what is no diagnosis. One such thing is a code's
-- title, which follows a dash, a colon or a bracket, or is all that follows the code. It may hold what looks like a
-- code, such as vitamin B12. Another is a tumour's morphology: M8140/3, or M81403 where no ICD-10 code has that shape.
-- A text `is_ambiguous` if its words and codes are mixed so that a part of a title could be taken for a code, or a code
-- for a part of a title. That stops the build: see audit_titles.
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

stripped as (
    select
        written,
        -- A comma divides two diagnoses if a bracket closes before it, or a code with a marked title follows it.
        regexp_replace(diagnoses, '(\))\s*,|,\s*([A-Z][0-9][0-9A-Z.]+(?: - |\s*[-–:(]\s*\pL{3}))', '\1;\2', 'g')
            as divided,
        regexp_replace(divided, '(\b[A-Z][0-9][0-9A-Z.]+[*†]?)\s*(?:[-–:(]\s*\pL{3}|- \pL\PN)[^;|]*', '\1', 'g')
            as without_marked_titles,
        regexp_replace(without_marked_titles, '(\b[A-Z][0-9][0-9A-Z.]+[*†]?)\s+\pL{3}[^;|]*', '\1', 'g')
            as without_titles
    from without_morphology
)

select
    written,
    without_titles as diagnoses,
    -- Words lie between two codes, as in "E53.8 Vitamin B12 deficiency".
    regexp_matches(without_marked_titles, '\b[A-Z][0-9]{2}[^;|]*\s\pL{3}[^;|]*\b[A-Z][0-9]{2}')
    -- A marked title runs on into what is surely a code, as in "I10: Hypertension, E11.9".
    or regexp_matches(
        divided,
        '\b[A-Z][0-9]{2}[^;|]*[\s(:–-]\pL{3}[^;|]*'
        || '(\b[A-Z][0-9]{2}(\.?[0-9]|\s*[-–:(]\s*\pL{3})|,\s*[A-Z][0-9]{2}\s*($|[,;|]))'
    )
    -- Words come first, and more follows the first code, as in "Fracture of T12 (S22.0)".
    or regexp_matches(divided, '(^|[;|])[^\pL\pN]*\pL{3}[^;|]*\b[A-Z][0-9][^;|]*(\b[A-Z][0-9]|\s\pL{3})')
    -- Words are left beside something too short to be a code, as in "C5-C6 level".
    or regexp_matches(without_titles, '\b[A-Z][0-9]\b[^;|]*\pL{3}') as is_ambiguous
from stripped
