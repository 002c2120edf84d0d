-- The codes in each distinct text: upper case, without punctuation or the X that pads a three-character code.
-- A space or sign ends a code only where another begins, so "I21 0" is one code and "I10 E11" two.
with texts as (
    select distinct written from written_codes
),

pieces as (
    select
        written,
        string_split(
            regexp_replace(upper(written), '([0-9A-Z])[^0-9A-Z]+([A-Z][0-9])', '\1;\2', 'g'), ';'
        ) as parts
    from texts
),

codes as (
    select
        written,
        generate_subscripts(parts, 1) as place,
        regexp_replace(regexp_replace(unnest(parts), '[^0-9A-Z]', '', 'g'), '^([A-Z][0-9]{2})X+$', '\1') as code
    from pieces
)

select written, place, code
from codes
where not regexp_full_match(code, '0*|N|NA|NAN|NULL|NONE')
