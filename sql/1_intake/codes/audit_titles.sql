-- Words between two codes, where the second could be another diagnosis or a part of the first one's title.
select
    format(
        'Some diagnoses have words between codes, as in "{}", so a title cannot be told from the next code. Export the '
        || 'codes without their titles, or divide them with semicolons.',
        regexp_replace(left(min(written), 80), '[0-9]{5,}', '#####', 'g')
    ) as problem
from code_texts
where is_ambiguous
having count(*) > 0
