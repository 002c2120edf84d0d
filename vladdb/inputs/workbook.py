"""Reads a sheet of a workbook, by way of a CSV file."""

import csv
from collections.abc import Set
from datetime import date
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from vladdb.definitions.schema import Source
from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.header import SEARCHED_ROWS, find_header
from vladdb.inputs.layout import Layout
from vladdb.inputs.table import Table, check_width, how_to_set


def sheet_table(path: Path, file: str, key: str, source: Source, expected: Set[str], copy: Path) -> Table:
    try:
        with path.open("rb") as stream:
            sheet = _sheet(CalamineWorkbook.from_filelike(stream), file, key, source, expected)
    except CalamineError as error:
        raise VladdbError(
            f"{file}: cannot be read as a workbook ({error}). Unpack it if it is a zip file, or save it again as "
            "xlsx or CSV, without a password."
        ) from None
    check_width(file, sheet.width)
    rows = ([_text(cell, source.decimal) for cell in row] for row in sheet.iter_rows())
    first = list(islice(rows, SEARCHED_ROWS))
    _, skip = find_header(first, expected)
    with copy.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(chain(first[skip:], rows))
    layout = Layout(first[skip])
    return Table(file, key, source, layout.scan(copy, expected), layout.columns, layout.separator)


def _sheet(book: CalamineWorkbook, file: str, key: str, source: Source, expected: Set[str]) -> CalamineSheet:
    """The sheet that is named, or else the only one that looks like the data."""
    if source.sheet is not None and source.sheet not in book.sheet_names:
        raise VladdbError(f'{file}: has no sheet "{source.sheet}". {suggestion(source.sheet, book.sheet_names)}')
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    named = {}
    for name in visible if source.sheet is None else [source.sheet]:
        top = book.get_sheet_by_name(name).to_python(nrows=SEARCHED_ROWS)
        (names, filled), _ = find_header([list(map(str, row)) for row in top], expected)
        if filled:
            named[name] = names
    if not named:
        raise VladdbError(f"{file}: is empty. It needs a header row that names its columns.")
    likely = [name for name, names in named.items() if names > 1 or names == max(named.values())]
    if len(likely) > 1:
        raise VladdbError(
            f"{file}: the data could be on any of the sheets {', '.join(likely)}. Name one. "
            + how_to_set(key, source, f'sheet = "{likely[0]}"')
        )
    return book.get_sheet_by_name(likely[0])


def _text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell).replace(".", decimal or ".")
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return " ".join(str(cell).splitlines())
