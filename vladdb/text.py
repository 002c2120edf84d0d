"""Keeps users' text as text, in SQL and in spreadsheets."""

import csv
import io
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import IO


def literal(value: object) -> str:
    """A SQL string literal, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str, quote: str = '"') -> str:
    return quote + name.replace(quote, 2 * quote) + quote


def typed(argument: object) -> str:
    """An argument as it is typed in this system's shell."""
    if os.name == "nt":
        return str(argument) if re.fullmatch(r"[\w.:/\\-]+", str(argument)) else f'"{argument}"'
    return shlex.quote(str(argument))


def spreadsheet_safe(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value


def write_csv(stream: IO[str], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, columns))
    writer.writerows(map(spreadsheet_safe, row) for row in rows)


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def csv_file(records: Sequence[Mapping[str, object]]) -> bytes:
    """Without the byte order mark, Excel garbles accents."""
    sheet = io.StringIO()
    write_csv(sheet, list(records[0]), (list(record.values()) for record in records))
    return sheet.getvalue().encode("utf-8-sig")
