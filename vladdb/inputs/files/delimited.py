"""Works out how a delimited text file is laid out, and what is wrong with one that cannot be read."""

import csv
import gzip
import io
import shutil
import zlib
from collections.abc import Collection, Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import IO, Self, cast

from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError
from vladdb.inputs.files.footer import cut_footer, find_footer, is_footer
from vladdb.inputs.files.header import SEARCHED_ROWS, find_header
from vladdb.inputs.files.layout import MAX_LINE, Layout
from vladdb.inputs.files.skim import skim
from vladdb.inputs.table import Table, WrongEncodingError, check_length, check_width, how_to_set

_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class TextFile:
    path: Path
    file: str
    key: str
    source: Source
    gzipped: bool = False

    def table(self, expected: Set[str], copy: Path) -> Table:
        """`copy` is where the text goes if DuckDB cannot read it as it is."""
        layout, needs_copy = self._layout(expected)
        readable = self
        if needs_copy:
            with self._text() as text, copy.open("w", encoding="utf-8") as tidy:
                tidy.writelines(line if layout.has_values(line) else "\n" for line in self._lines(text))
            readable = replace(self, path=copy, gzipped=False)
        with readable._bytes() as stream:
            found = skim(stream, layout)
        if found.has_long_line:
            self.check(expected)
        check_length(self.file, found.lines)
        footer = None
        if found.ragged or find_footer(found.tail, layout.separator)[0]:
            readable = readable._copied(copy.with_suffix(".rows"), without=found.ragged)
            footer = cut_footer(readable.path, layout.separator)
        rows = layout.scan(readable.path, expected, readable.gzipped, found.quotes_span_lines)
        return Table(self.file, self.key, self.source, rows, layout.columns, layout.separator, footer, found.ragged)

    def _copied(self, copy: Path, without: Collection[int]) -> Self:
        """A copy of this UTF-8 file, without the lines of these numbers."""
        with self._bytes() as whole, copy.open("wb") as kept:
            if without:
                lines = (line for piece in whole for line in piece.splitlines(keepends=True))
                kept.writelines(line for number, line in enumerate(lines, 1) if number not in without)
            else:
                shutil.copyfileobj(whole, kept)
        return replace(self, path=copy, gzipped=False)

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self.path) if self.gzipped else self.path.open("rb") as stream:
                yield cast(IO[bytes], stream)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise VladdbError(f"{self.file}: is a damaged or unfinished gzip file. Copy or export it again.") from None

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if self.source.encoding == "utf-8" else self.source.encoding
        try:
            with self._bytes() as raw, io.TextIOWrapper(raw, encoding=encoding) as text:
                yield text
        except UnicodeError:
            raise self._wrong_encoding() from None

    def _lines(self, text: IO[str]) -> Iterator[str]:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if "\0" in line:
                raise self._wrong_encoding()
            if len(line) > MAX_LINE:
                raise VladdbError(
                    f"{self.file}: line {number} is longer than the limit of {MAX_LINE:,} bytes. "
                    "Export the file with one row to a line, and without long free text."
                )
            yield line

    def _layout(self, expected: Set[str]) -> tuple[Layout, bool]:
        """The layout, and whether DuckDB needs a copy: in UTF-8, with one kind of line end and no blank-like lines."""
        lines: list[str] = []
        with self._text() as text:
            for line in islice(self._lines(text), SEARCHED_ROWS):
                lines.append(line)
                if sum(map(len, lines)) > MAX_LINE:
                    break
            mixed = _mixes_line_ends(text)
        readings = {separator: _first_rows(lines, separator) for separator in _SEPARATORS}
        headers = {separator: find_header(rows, expected) for separator, rows in readings.items()}
        separator = max(headers, key=lambda separator: headers[separator][0])
        (_, filled), skip = headers[separator]
        if not filled:
            raise VladdbError(f"{self.file}: is empty. It needs a header row that names its columns.")
        names, *body = readings[separator][skip:]
        if not self.source.header:
            body = readings[separator]
            names = Layout.unnamed(mode(len(row) for row in body if row)).names
        while body and (is_footer(body[-1]) or not body[-1]):
            body.pop()
        # Some exports end every row but the header with a separator, and others only the header.
        if full := [row for row in body if "".join(row).strip()]:
            width = mode(map(len, full))
            if all(row[len(names) :] == [""] for row in full):
                names.append("")
            elif not "".join(names[width:]).strip():
                del names[width:]
        check_width(self.file, len(names))
        blank = any(len(row) not in (0, len(names)) and not "".join(row).strip() for row in body)
        layout = Layout(names, separator, skip * self.source.header, self.source.header)
        return layout, mixed or blank or self.source.encoding not in ("utf-8", "utf-8-sig")

    def _wrong_encoding(self) -> VladdbError:
        with self._bytes() as raw:
            start = raw.read(2)
        where = ""
        with self._bytes() as raw, io.TextIOWrapper(raw, encoding=self.source.encoding, errors="replace") as text:
            lines = enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1)
            with suppress(UnicodeError, StopIteration):
                where = next(f"line {number} " for number, line in lines if "\ufffd" in line or "\0" in line)
        example = "utf-16" if start in (b"\xff\xfe", b"\xfe\xff") or b"\0" in start else "cp1252"
        fault = f"{self.file}: {where}is not {self.source.encoding} text. Save it as UTF-8 CSV, or name its encoding."
        if self.source.paths == [self.file] and isinstance(self.source.listed[0], str):
            return WrongEncodingError(fault, how_to_set(self.key, self.source, f'encoding = "{example}"'), example)
        return WrongEncodingError(fault, how_to_set(self.key, self.source, encodings={self.file: example}), example)

    def check(self, expected: Set[str]) -> None:
        """Raise the file's first fault. It is slow, so it serves only to explain why a scan failed."""
        layout, copied = self._layout(expected)
        limit = csv.field_size_limit(MAX_LINE)
        with self._text() as text:
            reader = csv.reader(self._lines(text), delimiter=layout.separator, strict=True, skipinitialspace=True)
            line = 1
            footer = None  # It is a fault only if data follows.
            try:
                for index, row in enumerate(reader):
                    filled = bool("".join(row).strip())
                    if footer and filled and not is_footer(row):
                        raise footer
                    is_data = row and index >= layout.first_rows and (filled or not copied)
                    if is_data and (fault := _row_fault(row, layout)):
                        footer = footer or VladdbError(f"{self.file}: line {line} {fault}")
                        if not is_footer(row):
                            raise footer
                    line = reader.line_num + 1
            except csv.Error:
                raise VladdbError(
                    f"{self.file}: line {line} has a quote that is not closed at the end of its value. "
                    'Close or remove it. Within a quoted value, write a quote twice ("").'
                ) from None
            finally:
                csv.field_size_limit(limit)
            if _mixes_line_ends(text) and not copied:
                raise VladdbError(
                    f"{self.file}: mixes Windows and Unix line ends, as when two files are joined. "
                    "Save it with one kind, or keep the files apart in a folder and name that."
                )


def _first_rows(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _mixes_line_ends(text: IO[str]) -> bool:
    return isinstance(getattr(text, "newlines", None), tuple)


def _row_fault(row: list[str], layout: Layout) -> str | None:
    width, separator = len(layout.names), layout.separator
    if len(row) != width and is_footer(row):
        return f'is "{separator.join(row).strip()[:200]}", which is no row of data, yet rows follow it. Remove it.'
    if len(row) != width:
        return (
            f"{layout.wrong_width(row)}. Mend or remove the line. "
            f"A value that holds {separator!r} needs double quotes around it."
        )
    if any("\n" in value and value.count(separator) >= width - 1 for value in row):
        return "opens a quote that closes only on a later row, so the rows between would be lost. Remove both quotes."
    return None
