"""SQL that says what a value means. Clean values take a cheap first branch, and every other form a slow last one."""

import re
from dataclasses import dataclass, replace

from vladdb.text import literal

_SPACE = r"[\s\x{A0}\x{200B}\x{FEFF}]"
_UNSEEN = r"[\x{A0}\x{300}-\x{36F}]"  # A no-break space, or an accent stored apart from its letter.
_NEVER_A_NAME = "('', 'null', '#n/a', '<na>', '\\n')"
_EMPTY = "('', 'na', 'n/a', '#n/a', 'null', 'nan', 'nat', '<na>', '\\n', '.')"
_TIME = r"(?:(?:,? +|[T:_])\d{1,2}[:.]\d\d[\d:.,]* ?(?:[AaPp][Mm])? ?(?:[A-Z]{1,5})? ?(?:[+-][\d:]+)?)$"
_NAMED_MONTHS = ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d"]
_SEXES = {
    "male": ["m", "male", "man", "1"],
    "female": ["f", "female", "woman", "2"],
    "other": ["x", "i", "o", "other", "indeterminate", "intersex", "non-binary"],
}
_UNKNOWN_SEX = "('u', 'unk', 'unknown', 'not known', 'not stated', 'not specified', '9')"
_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
_FRACTION = re.compile(r"FLOAT|DOUBLE|DECIMAL\(.*\)")
QUICK = "{quick}"


@dataclass(frozen=True)
class Parsed:
    """`quick` is worked out first, and `value` may use it as QUICK. A NULL value is a fault unless `empty` holds."""

    value: str
    quick: str = "null"
    empty: str | None = None
    reason: str = ""


def is_number(kind: str) -> bool:
    return bool(_INTEGER.fullmatch(kind) or _FRACTION.fullmatch(kind))


def is_date(kind: str) -> bool:
    return kind.startswith(("DATE", "TIMESTAMP")) and not kind.endswith("]")


def as_text(raw: str, kind: str) -> str:
    """A whole number is written without its .0, as tools store identifiers so once one of them is missing."""
    if _FRACTION.fullmatch(kind):
        whole = f"coalesce(try_cast({raw} as hugeint)::varchar, {raw}::varchar)"
        return f"case when isnan({raw}) then null when {raw} = trunc({raw}) then {whole} else {raw}::varchar end"
    return raw if kind == "VARCHAR" else f"{raw}::varchar"


def stripped(text: str) -> str:
    return f"regexp_replace({text}, '^{_SPACE}+|{_SPACE}+$', '', 'g')"


def _word(text: str) -> str:
    return rf"regexp_replace(lower({stripped(text)}), '^(-?\d+)[.,]0+$', '\1')"


def is_empty(text: str) -> str:
    return f"case when {text} is null or {text} = '' then true else lower({stripped(text)}) in {_EMPTY} end"


def trimmed(text: str, empty: str = _NEVER_A_NAME) -> str:
    """Text without differences that the eye cannot see, or NULL if it is one of the words for empty."""
    no_word = f"(strlen({text}) > 4 or lower({text}) not in {empty})"
    return (
        f"case when {text} between '0' and '{{' and not suffix({text}, ' ') and strlen({text}) = length({text}) "
        f"and not suffix({text}, chr(9)) and {no_word} then {text} "
        f"when {text} is null or {text} = '' then null "
        f"when {no_word} and not regexp_matches({text}, '^{_SPACE}|{_SPACE}$|{_UNSEEN}') then {text} "
        f"when lower({stripped(text)}) not in {empty} then nfc_normalize(replace({stripped(text)}, chr(160), ' ')) end"
    )


def name(raw: str, kind: str) -> Parsed:
    """An identifier, a unit or a code. NA is a name like any other."""
    return Parsed(as_text(raw, kind) if is_number(kind) else trimmed(as_text(raw, kind)))


def patient(raw: str, kind: str) -> Parsed:
    """Were NA a patient, all who lack an identifier would be linked as one. And 12.0 must link with 12."""
    if is_number(kind):
        return name(raw, kind)
    whole = rf"case when suffix({QUICK}, '.0') then regexp_replace({QUICK}, '^(\d+)\.0$', '\1') else {QUICK} end"
    return Parsed(whole, trimmed(as_text(raw, kind), _EMPTY))


def category(raw: str, kind: str) -> Parsed:
    text = as_text(raw, kind)
    if is_number(kind) or kind == "BOOLEAN":
        return Parsed(text)
    value = (
        f"case when strlen({QUICK}) in (4, 5) and lower({QUICK}) in ('true', 'false') then lower({QUICK}) "
        rf"when suffix({QUICK}, '0') then regexp_replace({QUICK}, '^(-?\d+)[.,]0+$', '\1') else {QUICK} end"
    )
    return Parsed(value, trimmed(text, _EMPTY))


def sex(raw: str, kind: str) -> Parsed:
    text = as_text(raw, kind)
    meanings = {word: meaning for meaning, words in _SEXES.items() for word in words}
    value = (
        f"case when {text} = 'male' or {text} = 'female' then {text} "
        f"when {text} = 'M' or {text} = '1' then 'male' when {text} = 'F' or {text} = '2' then 'female' "
        f"else (map {meanings})[{_word(text)}] end"
    )
    empty = f"{is_empty(text)} or {_word(text)} in {_UNKNOWN_SEX}"
    return Parsed(value, empty=empty, reason="is not a sex. Write M or F, male or female, or 1 or 2")


def flag(raw: str, kind: str) -> Parsed:
    if kind == "BOOLEAN":
        return Parsed(raw)
    text = as_text(raw, kind)
    reason = "is not yes or no. Write true or false, 1 or 0, Y or N, or yes or no"
    if is_number(kind):
        return Parsed(f"case {raw} when 1 then true when 0 then false end", empty=is_empty(text), reason=reason)
    slow = f"case when {text} <> '' then try_cast({_word(text)} as boolean) end"
    return Parsed(f"coalesce(try_cast({text} as boolean), {slow})", empty=is_empty(text), reason=reason)


def onset(raw: str, kind: str) -> Parsed:
    """Present on admission. Claims also write U and W for not known, and E for exempt."""
    parsed = flag(raw, kind)
    return replace(parsed, empty=parsed.empty and f"{parsed.empty} or {_word(as_text(raw, kind))} in ('u', 'w', 'e')")


def number(raw: str, kind: str, decimal: str | None, risk: bool = False) -> Parsed:
    """Without a known decimal mark, only a point is read, and no thousands separator."""
    text = as_text(raw, kind)
    if is_number(kind) or kind == "BOOLEAN":
        quick = f"{raw}::double"
    else:
        # DuckDB would read 1_0 as ten.
        other = "_" if decimal != "," else "."
        plain = text if decimal != "," else f"replace({text}, ',', '.')"
        thousands = {".": ", ", ",": ". ", None: " "}[decimal] + r"'\x{A0}\x{202F}"
        mark = f"[{decimal or '.'}]"
        form = rf"[+-]?(\d*|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)({mark}\d*)?([eE][+-]?\d+)?"
        bare = f"replace({stripped(text)}, '\u2212', '-')"
        digits = f"replace(regexp_replace({bare}, {literal(f'[{thousands}]')}, '', 'g'), ',', '.')"
        quick = (
            f"coalesce(case when not contains({text}, '_') and not contains({text}, '{other}') "
            f"then try_cast({plain} as double) end, case when {text} = '' then null "
            f"when regexp_full_match({bare}, {literal(form)}) then try_cast({digits} as double) end)"
        )
    sound = f"{QUICK} between 0 and 1" if risk else f"isfinite({QUICK})"
    reason = "is not a risk from 0 to 1" if risk else "is not a number"
    return Parsed(f"case when {sound} then {QUICK} end", quick, is_empty(text), reason)


def without_time(text: str) -> str:
    return f"regexp_replace({stripped(text)}, '{_TIME}', '')"


def day(raw: str, kind: str, date_format: str | None, order: str | None) -> Parsed:
    """`order` is the format of dates such as 05/03/2020, where the column has proved it."""
    if is_date(kind):
        return Parsed(f"{raw}::date")
    text = as_text(raw, kind)
    bare = without_time(text)
    iso = rf"case when regexp_full_match({bare}, '\d{{4}}[-/.]\d\d?[-/.]\d\d?') "
    iso += f"then try_cast(replace({bare}, '.', '-') as date) end"
    if date_format:
        padded = text if not is_number(kind) else f"if(strlen({text}) in (5, 7), '0', '') || {text}"
        quick = _strptime(padded, date_format)
        forms = [_strptime(stripped(text), date_format), _strptime(bare, date_format)]
        forms += [] if date_format.lower().startswith("%y") and "%d-%m" in date_format else [iso]
        reason = f'is not a date in the date_format "{date_format}"'
    else:
        eight = rf"regexp_extract({bare}, '^(\d{{8}})(\.0+|T?\d{{4}}|T?\d{{6}}Z?)?$', 1)"
        spaced = rf"regexp_replace(regexp_replace({bare}, '([A-Za-z]+)', ' \1 '), '[-/., ]+', ' ', 'g')"
        quick = (
            f"case when strlen({text}) = 8 and {text} >= '19' then {_strptime(text, '%Y%m%d')} "
            f"else {_strptime(text, order) if order else f'try_cast({text} as date)'} end"
        )
        forms = [iso, _strptime(eight, "%Y%m%d")]
        forms += [_strptime(f"regexp_replace({bare}, '[-/.] ?', '{order[2]}', 'g')", order)] if order else []
        forms += [f"try_strptime(trim({spaced}), {_NAMED_MONTHS})::date"]
        reason = "is not a date. Write it as 2020-12-31, not as a spreadsheet's day number, or set date_format"
    # DuckDB takes 05-03-20 for the year 5, and the word epoch for a day in 1970.
    real = ", ".join(f"list_filter([{form}], lambda day: year(day) >= 1000)[1]" for form in forms)
    value = (
        f"case when {QUICK} between date '1971-01-01' and date '9999-12-31' then {QUICK} "
        f"when regexp_matches({text}, '[0-9]') then coalesce({real}) end"
    )
    return Parsed(value, quick, is_empty(text), reason)


def _strptime(text: str, date_format: str) -> str:
    return f"try_strptime({text}, {literal(date_format)})::date"
