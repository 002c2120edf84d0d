"""Proves the order of day and month, and the decimal mark, from whole columns, and finds how dates are spelt."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import duckdb

from vladdb.errors import VladdbError
from vladdb.inputs.table import Table
from vladdb.inputs.values import zones
from vladdb.inputs.values.readers import DAY_NUMBERS
from vladdb.text import literal

_SAMPLE = 2000
_NUMERIC_DATE = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?:\D|$)"
_EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NAMED_MONTHS = ("%d-%b-%y", "%d-%b-%Y", "%d%b%y", "%d%b%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", ":%H:%M:%S", " %I:%M %p", " %I:%M:%S %p")

# For each convention that some value proves, that value; and under None, a value that could be read either way.
Evidence = dict[str | None, str]


@dataclass(frozen=True)
class Conventions:
    date_format: str | None
    orders: tuple[tuple[str, str | None], ...]
    marks: tuple[tuple[str, str | None], ...]
    has_time_zone: bool = False
    spellings: tuple[tuple[str, str | None], ...] = ()


def prove(
    connection: duckdb.DuckDBPyConnection, table: Table, dates: list[str], numbers: list[str], has_time_zone: bool
) -> Conventions:
    """A column is scanned only if its first rows raise the question. A later value that does is rejected."""
    source = table.source
    if source.date_format is not None and source.date_format not in DAY_NUMBERS:
        _check_format(connection, table, source.date_format)
    texts = {name for name, column in table.columns.items() if column.type.startswith(("VARCHAR", "ENUM"))}
    text_dates = [name for name in dates if name in texts]
    numbers = [name for name in numbers if name in texts]
    open_numbers = [] if source.decimal else numbers
    samples = _distinct(connection, table, {name: "{}" for name in text_dates + open_numbers}, f"limit {_SAMPLE}")
    if not has_time_zone:
        zones.check_typed(connection, table, dates)
        for name in text_dates:
            zones.check_text(connection, table, name, samples[name])
    dates = [] if source.date_format else text_dates
    digits = {name: [text for text in sample if re.search(r"\d", text)] for name, sample in samples.items()}
    shapes = {
        name: "left(ltrim({}), 12)"
        for name in dates
        if not digits[name] or any(re.match(_NUMERIC_DATE, text) for text in digits[name])
    } | {
        # Only a number's shape matters, and there are few of those.
        name: "case when contains({0}, ',') or contains({0}, '.') then translate({0}, '23456789', '11111111') end"
        for name in open_numbers
        if not digits[name] or table.separator == ";" or any("," in text for text in digits[name])
    }
    seen = _distinct(connection, table, shapes)
    orders = _settle(table, {name: _orders(table, name, seen.get(name, [])) for name in dates}, _ask_order)
    evidence = {name: _marks(table, seen.get(name, []), digits[name]) for name in open_numbers}
    marks = dict.fromkeys(numbers, source.decimal) | _settle(table, evidence, _ask_mark)
    for name in dates:
        if match := next(filter(None, (re.match(_NUMERIC_DATE, text) for text in seen.get(name, []))), None):
            # Only dates such as 01/01/2020 leave the order open without raising a doubt.
            orders[name] = (orders[name] or "%d/%m/%Y").replace("/", match[2])
    spellings = tuple(
        (name, _spelling(connection, digits[name], source.date_format or orders[name])) for name in text_dates
    )
    return Conventions(source.date_format, tuple(orders.items()), tuple(marks.items()), has_time_zone, spellings)


def check_onsets(connection: duckdb.DuckDBPyConnection, table: Table, names: list[str]) -> None:
    """Some claims write 0 for a code that is exempt from "present on admission", and others for "no"."""
    shapes = {name: "as_word({})" for name in names if name in table.columns}
    for name, words in _distinct(connection, table, shapes).items():
        if "0" in words and {"y", "n", "yes", "no"} & set(words):
            raise VladdbError(
                f'{table.file}: {name} has 0 beside Y and N, so 0 could mean "no" or "exempt". '
                "In mapping SQL, turn it into N or E."
            )


def _spelling(connection: duckdb.DuckDBPyConnection, sample: list[str], day_format: str | None) -> str | None:
    """The format of most of a column's first dates. It is tried before the macros' patterns, which are slow."""
    if day_format in DAY_NUMBERS or not (day_format or re.search("[A-Za-z]{3}", " ".join(sample))):
        return None
    formats = [day + time for day in ([day_format] if day_format else _NAMED_MONTHS) for time in _TIMES]
    counts = ", ".join(
        f"count(*) filter (is_plausible_date(date_in_format(cell, {literal(each)})))" for each in formats
    )
    (read,) = connection.execute(f"select {counts} from unnest($1::varchar[]) as cells (cell)", [sample]).fetchall()
    return formats[read.index(max(read))] if any(read) else None


def _distinct(
    connection: duckdb.DuckDBPyConnection, table: Table, shapes: dict[str, str], limit: str = ""
) -> dict[str, list[str]]:
    if not shapes:
        return {}
    picked = [shape.format(f"{table.columns[name].sql}::varchar") for name, shape in shapes.items()]
    columns = ", ".join(f"{sql} as v{index}" for index, sql in enumerate(picked))
    lists = ", ".join(f"list(distinct stripped(v{index}))[:100000]" for index in range(len(picked)))
    sets = ", ".join(f"(v{index})" for index in range(len(picked)))
    rows = f"select {columns} from {table.rows} {limit}"
    (found,) = connection.execute(
        f"select {lists} from (select * from ({rows}) group by grouping sets ({sets}))"
    ).fetchall()
    return {name: sorted(filter(None, texts or [])) for name, texts in zip(shapes, found, strict=True)}


def _check_format(connection: duckdb.DuckDBPyConnection, table: Table, date_format: str) -> None:
    example = date(2021, 11, 23)
    try:
        query = "select try_strptime(strftime($1::timestamp, $2), $2)::date"
        sound = connection.execute(query, [example, date_format]).fetchall() == [(example,)]
    except duckdb.Error:
        sound = False
    if not sound or "%z" in date_format.lower():
        raise VladdbError(
            f'vladdb.toml: {table.key}.date_format: "{date_format}" is not a format of day, month and year. '
            'Write one such as "%d/%m/%Y" for 31/12/2020 or "%m/%d/%y" for 12/31/20, and leave out the time. '
            'For day numbers such as 44196, write "excel".'
        )


def _orders(table: Table, column: str, texts: list[str]) -> Evidence:
    evidence: Evidence = {}
    matches = [match for text in texts if (match := re.match(_NUMERIC_DATE, text))]
    short = [match for match in matches if len(match[4]) == 2]
    if 2 * len(short) > len(texts):
        order = "%m/%d/%y" if any(int(match[3]) > 12 for match in short) else "%d/%m/%y"
        raise VladdbError(
            f'{table.file}: {column}: "{short[0][0].strip()}" does not show which part is the year. Give the order. '
            + table.remedy(f'date_format = "{order.replace("/", short[0][2])}"')
        )
    for match in matches:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        # A placeholder such as 31/12/9999 may come from another system than the real dates do.
        if 1902 <= year < 2300:
            fits = {"%d/%m/%Y": _is_day(year, second, first), "%m/%d/%Y": _is_day(year, first, second)}
            if first != second and (possible := [order for order, fit in fits.items() if fit]):
                evidence.setdefault(possible[0] if len(possible) == 1 else None, match.string[: match.end(4)])
    return evidence


def _is_day(year: int, month: int, day: int) -> bool:
    try:
        date(year, month, day)
    except ValueError:
        return False
    return True


def _marks(table: Table, shapes: list[str], sample: list[str]) -> Evidence:
    evidence: Evidence = {}
    for text in sample + shapes if shapes else []:
        if _EITHER_MARK.fullmatch(text):
            # Only where semicolons separate the values is a lone point likely to group thousands.
            if "," in text or table.separator == ";":
                evidence.setdefault(None, text)
        elif match := re.fullmatch(r"[+\u2212-]?[\d.,'\s]*([.,])\d+([eE][+-]?\d+)?", text):
            mark = match[1]
            if text.count(mark) == 1:
                evidence.setdefault(mark, text)
            elif re.fullmatch(r"[+-]?\d{1,3}([.,]\d{3})+", text):
                evidence.setdefault("." if mark == "," else ",", text)
    return evidence


def _settle(table: Table, columns: dict[str, Evidence], ask: Callable[[Table, Evidence], str]) -> dict[str, str | None]:
    """Each column's own proof, or failing that the one on which the file's other columns agree."""
    everywhere = {proved for evidence in columns.values() for proved in evidence} - {None}
    settled = {}
    for column, evidence in columns.items():
        proved = set(evidence) - {None} or (everywhere if evidence else {None})
        if len(proved) != 1:
            raise VladdbError(f"{table.file}: {column}: {ask(table, evidence)}")
        settled[column] = next(iter(proved))
    return settled


def _ask_order(table: Table, evidence: Evidence) -> str:
    if "%d/%m/%Y" in evidence:
        return (
            f'mixes two orders of date: "{evidence["%d/%m/%Y"]}" has the day first, but "{evidence["%m/%d/%Y"]}" has '
            "the month first. No setting can read both. Export it again with every date written as 2020-12-31."
        )
    doubt = f'"{evidence[None]}" could have the day or the month first, and no date in the column shows which.'
    mark = re.sub(r"\d", "", next(iter(evidence.values())))[0]
    remedy = table.remedy(f'date_format = "%d{mark}%m{mark}%Y"')
    return f'{doubt} {remedy} For month first, write "%m{mark}%d{mark}%Y".'


def _ask_mark(table: Table, evidence: Evidence) -> str:
    if "," in evidence:
        doubt = f'has numbers with a decimal comma, like "{evidence[","]}", and with a point, like "{evidence["."]}".'
    else:
        doubt = f'in a number like "{evidence[None]}", the mark could set off decimals or thousands.'
    remedy = table.remedy('decimal = ","')
    return f'{doubt} {remedy} For a decimal point, write ".".'
