"""Tells the lines that a query tool or a spreadsheet puts below a table from its rows."""

import csv
import re
from pathlib import Path

TAIL = 1 << 16  # The bytes at a file's end that are searched.
_NOTE = re.compile(
    r"\(\d[\d,. ]* (rows?|row\(s\))( affected)?\)"  # SQL Server and PostgreSQL
    r"|\d[\d,]* (rows?|record\(s\)) (selected|affected|returned|fetched|in set( \(.*\))?)\.?"  # Oracle, Db2 and MySQL
    r"|completion time: .*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"((grand )?totals?|total geral|total general|sum|summe|gesamt|totaal|totalt):?( \(?\d+\)?)?", re.I)
_AMOUNT = re.compile(r"[-+]?[\d.,' ]+%?")
_DAY = re.compile(r"(19|20)\d{6}|\d\d?\.\d\d?\.\d+")


def is_footer(cells: list[str]) -> bool:
    """A count of rows, or "Total" and nothing but sums. A row with a date or other text is data."""
    first, *others = [cell.strip() for cell in cells if cell.strip()] or [""]
    if _NOTE.fullmatch(",".join([first, *others])) and (not others or others[0][0].isdigit()):  # "(1,200 rows)"
        return True
    sums = all(_AMOUNT.fullmatch(cell) and not _DAY.fullmatch(cell) for cell in others)
    return bool(_TOTAL.fullmatch(first)) and sums


def find_footer(tail: bytes, separator: str) -> tuple[str | None, int]:
    """The footer in the last bytes of a UTF-8 file, and how many bytes it takes with the empty lines around it."""
    found: list[str] = []
    size = 0
    # The first line is the header, or only a part of a line.
    for line in reversed(tail.splitlines(keepends=True)[1:]):
        text = line.decode(errors="replace").strip()
        if text.strip(f" \t{separator}"):
            if text.count('"') % 2 or not is_footer(next(csv.reader([text], delimiter=separator))):
                break
            found.insert(0, text.strip(separator))
        size += len(line)
    return (" ".join(found)[:200], size) if found else (None, 0)


def stated_rows(footer: str) -> list[int]:
    """Each count of rows in a footer. A script of several statements leaves one for each."""
    return [int(re.sub(r"\D", "", count)) for count in re.findall(r"(?i)(\d[\d,. ]*) (?:row|record)", footer)]


def cut_footer(copy: Path, separator: str) -> str | None:
    """Remove the footer from a scratch copy, and say what it was."""
    with copy.open("r+b") as stream:
        end = stream.seek(0, 2)
        stream.seek(max(0, end - TAIL))
        footer, size = find_footer(stream.read(), separator)
        stream.truncate(end - size)
    return footer
