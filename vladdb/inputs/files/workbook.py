"""Reads a sheet of a workbook, by way of a CSV file."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.files.footer import cut_footer
from vladdb.inputs.files.header import SEARCHED_ROWS, find_header
from vladdb.inputs.files.layout import Layout
from vladdb.inputs.table import Table, check_length, check_width, how_to_set
from vladdb.inputs.values.readers import DAY_NUMBERS

MAX_CELLS = 30_000_000
_ERROR_CELL = b' t="e"'
_TYPED_DATE = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b")


@contextmanager
def opened(path: Path, file: str, advice: str) -> Iterator[CalamineWorkbook]:
    """A workbook of a size that fits in memory. `advice` says what to do if it cannot be read."""
    try:
        _check_size(path, file)
        with _showing_errors(path) as stream:
            yield CalamineWorkbook.from_filelike(stream)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise VladdbError(f"{file}: cannot be read as a workbook ({error}). {advice}") from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Calamine's own failure, whose class cannot be imported.
            raise
        raise VladdbError(f"{file}: cannot be read as a workbook ({error}). {advice}") from None


def sheet_table(path: Path, file: str, key: str, source: Source, expected: Set[str], copy: Path) -> Table:
    advice = "Copy it again if it is a zip file, or save it again as xlsx or CSV, without a password."
    with opened(path, file, advice) as book:
        sheet = _sheet(book, file, key, source, expected)
    check_width(file, sheet.width)
    check_length(file, sheet.end[0] + 1 if sheet.end else 0)
    order_is_set = source.date_format and source.date_format not in DAY_NUMBERS
    cells = sheet.iter_rows() if order_is_set else _unswapped(sheet.iter_rows(), file)
    rows = ([_text(cell, source.decimal) for cell in row] for row in cells)
    first = list(islice(rows, SEARCHED_ROWS))
    skip = find_header(first, expected)[1] if source.header else 0
    with copy.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(chain(first[skip:], rows))
    layout = Layout(first[skip]) if source.header else Layout.unnamed(len(first[0]))
    footer = cut_footer(copy, layout.separator)
    return Table(file, key, source, layout.scan(copy, expected), layout.columns, layout.separator, footer)


def _check_size(path: Path, file: str) -> None:
    """A sheet is held in memory as a full rectangle, so one stray cell in a far corner would exhaust it."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            rows, columns = _ods_corner(archive) if name == "content.xml" else _xlsx_corner(archive, name)
            if rows * columns > MAX_CELLS:
                raise VladdbError(
                    f"{file}: a sheet reaches to cell {xl_rowcol_to_cell(rows - 1, columns - 1)}, past the limit of "
                    f"{MAX_CELLS:,} cells. Delete the rows and columns beyond the data, or save it as CSV."
                )


def _xlsx_corner(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    """The last row and column with a cell. The sheet's own statement of them is optional, and can be wrong."""
    rows, columns = 0, 0
    for block in _blocks(archive, name) if name.startswith("xl/worksheets/") and name.endswith(".xml") else ():
        for letters in set(re.findall(rb'c r="([A-Z]{1,3})', block)):
            columns = max(columns, xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1)
        rows = max([rows, *map(int, re.findall(rb'row r="(\d+)', block))])
    return rows, columns


def _ods_corner(archive: zipfile.ZipFile) -> tuple[int, int]:
    """The last row and column with a value, in the largest sheet. Empty ones are stored as a count of repeats."""
    corners, row, column = [(0, 0)], 0, 0
    for block in _blocks(archive, "content.xml"):
        for part, attributes in re.findall(rb"<table:(?:covered-)?table(|-row|-cell)(\s[^<>]*|/?)>", block):
            stated = re.search(rb'-repeated="(\d+)"', attributes)
            repeats = int(stated[1]) if stated else 1
            if not part:
                corners, row = [*corners, (0, 0)], 0
            elif part == b"-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    corners[-1] = row, max(corners[-1][1], column)
    return max(corners, key=lambda corner: corner[0] * corner[1])


def _showing_errors(path: Path) -> BinaryIO:
    """The workbook, with cells such as #REF! marked as text. Calamine would hand them on as empty."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", name)]
            if any(_ERROR_CELL in block for name in sheets for block in _blocks(archive, name)):
                stream = io.BytesIO()
                with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as marked:
                    for name in archive.namelist():
                        with marked.open(name, "w", force_zip64=True) as part:
                            for block in _blocks(archive, name):
                                part.write(block.replace(_ERROR_CELL, b' t="str"') if name in sheets else block)
                stream.seek(0)
                return stream
    return path.open("rb")


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part of the archive, in blocks that never divide a tag."""
    rest = b""
    with archive.open(name) as part:
        while more := part.read(1 << 20):
            cut = more.rfind(b"<") if b"<" in more else len(more)
            yield rest + more[:cut]
            rest = more[cut:]
    yield rest


def _unswapped(rows: Iterable[Sequence[object]], file: str) -> Iterator[Sequence[object]]:
    """A spreadsheet that expects the other order reads 05/03/2020 wrongly, and leaves 31/12/2020 as text."""
    left_as_text: dict[int, str] = {}
    swappable: set[int] = set()
    proper: set[int] = set()
    for row in rows:
        for column, cell in enumerate(row):
            if isinstance(cell, date) and cell.day != cell.month:
                (swappable if cell.day <= 12 else proper).add(column)
            elif isinstance(cell, str) and (typed := _TYPED_DATE.match(cell)) and max(map(int, typed.groups())) > 12:
                left_as_text.setdefault(column, cell)
        yield row
    for column in sorted(left_as_text.keys() & swappable - proper):
        raise VladdbError(
            f'{file}: a column has text such as "{left_as_text[column]}" among dates whose day is never above 12, so '
            "the spreadsheet has probably swapped their days and months. Use the file that it was made from. If the "
            "dates are right, set date_format."
        )


def _sheet(book: CalamineWorkbook, file: str, key: str, source: Source, expected: Set[str]) -> CalamineSheet:
    """The sheet that is named, or else the only one that looks like the data."""
    if source.sheet is not None and source.sheet not in book.sheet_names:
        raise VladdbError(f'{file}: has no sheet "{source.sheet}". {suggestion(source.sheet, book.sheet_names)}')
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    named, sheets = {}, {}
    for name in visible if source.sheet is None else [source.sheet]:
        sheets[name] = book.get_sheet_by_name(name)
        top = sheets[name].to_python(nrows=SEARCHED_ROWS)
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
    return sheets[likely[0]]


def _text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell).replace(".", decimal or ".")
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return " ".join(str(cell).splitlines())
