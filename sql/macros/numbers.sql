-- Macros that read a number from a `cell` of text in an extract, and give NULL if they cannot. `decimal_mark` is '.' or
-- ',' if the column's values or a setting have shown which, and otherwise NULL.

-- A pattern for what may stand between thousands: a space, an apostrophe, or the mark that is not the decimal one.
create macro thousands_mark(decimal_mark) as
'[' || case decimal_mark when '.' then ',' when ',' then '.' else '' end || ' ''\x{A0}\x{202F}]';

create macro number_pattern(decimal_mark) as
'[+-]?(\d*|[1-9]\d{0,2}(' || thousands_mark(decimal_mark) || '\d{3})+)'
|| '([' || coalesce(decimal_mark, '.') || ']\d*)?([eE][+-]?\d+)?';

-- Digits and the decimal mark alone, which is quick. DuckDB would read 1_0 as ten.
create macro plain_number(cell, decimal_mark) as
case
    when contains(cell, '_') then null
    when decimal_mark is distinct from ',' then try_cast(cell as double)
    when not contains(cell, '.') then try_cast(replace(cell, ',', '.') as double)
end;

-- Word processors write the minus sign U+2212.
create macro with_plain_minus(cell) as replace(stripped(cell), chr(8722), '-');

-- 1,234.5 or 1.234,5 or 1 234.
create macro grouped_number(cell, decimal_mark) as
case
    when cell = '' then null
    when regexp_full_match(with_plain_minus(cell), number_pattern(decimal_mark))
        then try_cast(
            replace(regexp_replace(with_plain_minus(cell), thousands_mark(decimal_mark), '', 'g'), ',', '.') as double
        )
end;

create macro as_number(cell, decimal_mark) as
coalesce(plain_number(cell, decimal_mark), grouped_number(cell, decimal_mark));

-- DuckDB takes "inf" and "nan" for numbers: if_finite(as_number('1,5', ',')).
create macro if_finite(amount) as case when isfinite(amount) then amount end;

create macro why_not_a_number() as 'is not a number';

create macro if_risk(amount) as case when amount between 0 and 1 then amount end;

create macro why_not_a_risk() as 'is not a risk from 0 to 1';
