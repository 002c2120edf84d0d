-- Macros that tidy a name, an identifier or a category from a `cell` of text in an extract, so that equal values match.
-- They give NULL for the words that mean "no value".

-- What R, pandas, SAS, spreadsheets and databases write in an empty cell, in lower case.
create macro empty_words() as ['', 'na', 'n/a', '#n/a', 'null', 'nan', '<na>', '\n', '.'];

-- The words for empty that cannot be a real name. NA is not among them, because it could be a hospital's code.
create macro never_names() as ['', 'null', '#n/a', '<na>', '\n'];

-- Without spaces at either end, among them no-break and zero-width ones.
create macro stripped(cell) as
regexp_replace(cell, '^[\s\x{A0}\x{200B}\x{FEFF}]+|[\s\x{A0}\x{200B}\x{FEFF}]+$', '', 'g');

-- Whether a date, a number or a flag is empty. NaT counts only here, because as text it could be a hospital's code.
create macro is_empty(cell) as
case when cell is null or cell = '' then true else list_contains(empty_words() || ['nat'], lower(stripped(cell))) end;

-- 1.0 and 1,00 are 1.
create macro without_zero_decimals(cell) as regexp_replace(cell, '^(-?\d+)[.,]0+$', '\1');

-- The form in which a cell is looked up in a list of words.
create macro as_word(cell) as without_zero_decimals(lower(stripped(cell)));

-- A whole number is written without its .0, as tools store identifiers so once one of them is missing.
create macro fraction_as_text(fraction) as
case
    when isnan(fraction) then null
    when fraction = trunc(fraction) then coalesce(try_cast(fraction as hugeint)::varchar, fraction::varchar)
    else fraction::varchar
end;

-- A quick test that most cells pass: all ASCII, with no space at either end.
create macro is_plain_ascii(cell) as
cell between '0' and '{' and not suffix(cell, ' ') and strlen(cell) = length(cell) and not suffix(cell, chr(9));

-- Spaces at either end, a no-break space, or an accent stored apart from its letter.
create macro has_unseen_characters(cell) as
regexp_matches(cell, '^[\s\x{A0}\x{200B}\x{FEFF}]|[\s\x{A0}\x{200B}\x{FEFF}]$|[\x{A0}\x{300}-\x{36F}]');

-- No word for empty has more than four letters, or begins with a digit or with any letter but N. Only the few cells
-- that pass those quick tests are looked up.
create macro is_none_of(cell, words) as
case
    when strlen(cell) > 4 or cell between '0' and ':' or cell between 'A' and 'N' or cell between 'O' and '[' then true
    else not list_contains(words, lower(cell))
end;

-- Text without differences that the eye cannot see, or NULL if it is one of the words. The last branch is the rule,
-- and the others are quicker ways to the same answer.
create macro tidied(cell, words) as
case
    when is_plain_ascii(cell) and is_none_of(cell, words) then cell
    when cell is null or starts_with(repeat(' ', 100), cell) then null -- Extracts of fixed width pad empty cells.
    when is_none_of(cell, words) and not has_unseen_characters(cell) then cell
    when not list_contains(words, lower(stripped(cell))) then nfc_normalize(replace(stripped(cell), chr(160), ' '))
end;

-- The identifier of an episode or a hospital, or a cell on its way to a mapping. NA is a name like any other.
create macro as_name(cell) as tidied(cell, never_names());

-- Any other text, in which NA means no value. Otherwise all episodes with NA would be one patient, or one ward.
create macro as_label(cell) as tidied(cell, empty_words());

-- Patient 12.0 must link with patient 12: as_patient_id(as_label('12.0')).
create macro as_patient_id(label) as
case when suffix(label, '.0') then regexp_replace(label, '^(\d+)\.0$', '\1') else label end;

-- TRUE is the same category as true, and 1.0 as 1: as_category(as_label('1.0')).
create macro as_category(label) as
case
    when strlen(label) in (4, 5) and lower(label) in ('true', 'false') then lower(label)
    when suffix(label, '0') then without_zero_decimals(label)
    else label
end;

-- A value as a message may quote it. One that could be an identifier in the wrong column shows only its form, with #
-- for each digit and A for each letter. That is any with four digits, or with digits and letters in one word, unless it
-- is a date, a month or a short decimal.
create macro quotable(cell) as
case
    when regexp_full_match(cell, '\s*\d{4}[-/. ](\d\d?|\pL{3,9})[-/. ]\d\d?([ T:].*)?\s*') then cell
    when regexp_full_match(cell, '\s*\d\d?[-/. ](\d\d?|\pL{3,9})[-/. ](\d\d){1,2}([ T:].*)?\s*') then cell
    when regexp_full_match(cell, '\s*(-?\d{1,3}[.,]\d{1,3}|0[.,]\d+|(19|20)\d\d[-/]\d\d)\s*') then cell
    when regexp_matches(cell, '(\pN.*){4}|\pL\S*\pN|\pN\S*\pL')
        then regexp_replace(regexp_replace(cell, '\pL', 'A', 'g'), '\pN', '#', 'g')
    else cell
end;
