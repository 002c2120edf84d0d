-- Diagnoses whose words and codes are mixed so that a code cannot be told from a part of a title: see code_texts.
select
    format(
        'Some diagnoses mix words and codes, as in "{}", so a code cannot be told from a part of a title. Export the '
        || 'codes without their titles, or write each as "code - title", with semicolons only between diagnoses.',
        regexp_replace(left(min(written), 80), '[0-9]{5,}', '#####', 'g')
    ) as problem
from code_texts
where is_ambiguous
having count(*) > 0
