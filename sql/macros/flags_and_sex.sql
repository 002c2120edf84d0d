-- Macros that read a yes-or-no flag, or a sex, from a `cell` of text in an extract, and give NULL if they cannot. The
-- usual spellings are tried first, because that is quicker.

-- DuckDB's own words, in any case: true, t, yes, y and 1, and false, f, no, n and 0.
create macro as_flag(cell) as
coalesce(try_cast(cell as boolean), case when cell <> '' then try_cast(as_word(cell) as boolean) end);

create macro number_as_flag(amount) as case amount when 1 then true when 0 then false end;

create macro why_not_a_flag() as 'is not yes or no. Write true or false, 1 or 0, Y or N, or yes or no';

-- For "present on admission", claims also write U and W for not known. E marks a code that is exempt, because it
-- cannot have arisen in this stay.
create macro as_onset(cell) as coalesce(as_flag(cell), case when as_word(cell) = 'e' then true end);

create macro is_unknown_onset(cell) as is_empty(cell) or as_word(cell) in ('u', 'w');

create macro sex_words() as map_from_entries([
    ('m', 'male'), ('male', 'male'), ('man', 'male'), ('1', 'male'),
    ('f', 'female'), ('female', 'female'), ('woman', 'female'), ('2', 'female'),
    ('x', 'other'), ('i', 'other'), ('o', 'other'), ('other', 'other'),
    ('indeterminate', 'other'), ('intersex', 'other'), ('non-binary', 'other')
]);

create macro as_sex(cell) as
case
    when cell = 'male' or cell = 'female' then cell
    when cell = 'M' or cell = '1' then 'male'
    when cell = 'F' or cell = '2' then 'female'
    else map_extract_value(sex_words(), as_word(cell))
end;

create macro is_unknown_sex(cell) as
is_empty(cell) or as_word(cell) in ('u', 'unk', 'unknown', 'not known', 'not stated', 'not specified', '9');

create macro why_not_a_sex() as 'is not a sex. Write M or F, male or female, or 1 or 2';
