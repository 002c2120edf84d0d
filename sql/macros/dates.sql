-- Macros that read a date from a `cell` of text in an extract, and give NULL if they cannot. `day_order` is the format
-- of dates such as 05/03/2020, if the column's values have settled it, and otherwise NULL. `quick` is the result of a
-- fast first attempt, passed in so that it is calculated once. It may be NULL: as_date('5 March 2020', null, null).

create macro without_time(cell) as
regexp_replace(
    stripped(cell), '(?:(?:,? +|[T:_])\d{1,2}[:.]\d\d[\d:.,]* ?(?:[AaPp][Mm])? ?(?:[A-Z]{1,5})? ?(?:[+-][\d:]+)?)$', ''
);

-- DuckDB takes 05-03-20 for the year 5. The list lets the date be named twice and worked out once.
create macro if_full_year(parsed) as list_filter([parsed], lambda found: year(found) >= 1000)[1];

-- Whether the fast attempt can be trusted. DuckDB also takes "epoch" for a day in 1970, and "infinity" for a date.
create macro is_plausible_date(quick) as quick between date '1971-01-01' and date '9999-12-31';

create macro date_in_format(cell, date_format) as try_strptime(cell, date_format)::date;

-- 2020-03-05, 2020/3/5 or 2020.03.05.
create macro year_first_date(cell) as
case
    when regexp_full_match(without_time(cell), '\d{4}[-/.]\d\d?[-/.]\d\d?')
        then try_cast(replace(without_time(cell), '.', '-') as date)
end;

-- 20200305, 20200305.0 or 202003052359.
create macro eight_digit_date(cell) as
date_in_format(regexp_extract(without_time(cell), '^(\d{8})(\.0+|T?\d{4}|T?\d{6}Z?)?$', 1), '%Y%m%d');

-- 05/03/2020, 5.3.2020 or 05-03-2020.
create macro year_last_date(cell, day_order) as
date_in_format(regexp_replace(without_time(cell), '[-/.] ?', substr(day_order, 3, 1), 'g'), day_order);

-- 05-Mar-20, 05MAR2020, 5 March 2020 or Mar 5, 2020.
create macro named_month_date(cell) as
date_in_format(
    trim(regexp_replace(regexp_replace(without_time(cell), '([A-Za-z]+)', ' \1 '), '[-/., ]+', ' ', 'g')),
    ['%d %b %y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y', '%Y %b %d']
);

create macro quick_date(cell, day_order) as
case
    when strlen(cell) = 8 and cell >= '19' then date_in_format(cell, '%Y%m%d')
    when day_order is null then try_cast(cell as date)
    else date_in_format(cell, day_order)
end;

create macro as_date(cell, day_order, quick) as
case
    when is_plausible_date(quick) then quick
    when regexp_matches(cell, '[0-9]')
        then coalesce(
            if_full_year(year_first_date(cell)),
            if_full_year(eight_digit_date(cell)),
            if_full_year(year_last_date(cell, day_order)),
            if_full_year(named_month_date(cell))
        )
end;

-- A spreadsheet's day number: five digits, which are the years 1927 to 2173, and perhaps a fraction, as in 43895.75.
create macro day_number(cell) as try_cast(regexp_extract(stripped(cell), '^(\d{5})([.,]\d*)?$', 1) as integer);

-- With date_format = "excel", day 0 is 1899-12-30. Old Mac workbooks count from 1904-01-01: "excel_1904".
create macro day_number_as_date(cell, date_format) as
if(date_format = 'excel_1904', date '1904-01-01', date '1899-12-30') + day_number(cell);

create macro why_not_a_date(cell) as
if(
    day_number(cell) is null,
    'is not a date. Write it as 2020-12-31, or set date_format',
    'is not a date. If it is a spreadsheet''s day number, set date_format = "excel"'
);

-- Stored as a number, 05032020 has lost its first digit.
create macro with_leading_zero(digits) as if(strlen(digits) in (5, 7), '0', '') || digits;

-- With the date_format setting. 2020-03-05 is read too, unless the format would make it the 3rd of May.
create macro as_formatted_date(cell, date_format, quick) as
case
    when is_plausible_date(quick) then quick
    when regexp_matches(cell, '[0-9]')
        then coalesce(
            if_full_year(date_in_format(stripped(cell), date_format)),
            if_full_year(date_in_format(without_time(cell), date_format)),
            case
                when not (starts_with(lower(date_format), '%y') and contains(date_format, '%d-%m'))
                    then if_full_year(year_first_date(cell))
            end
        )
end;

create macro why_not_a_formatted_date(date_format) as 'is not a date in the date_format "' || date_format || '"';
