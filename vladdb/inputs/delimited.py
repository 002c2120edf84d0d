"""Reads delimited text strictly. DuckDB's sniffer can lose rows without a word, so everything is told to it."""

import csv
import gzip
import io
import shutil
import zlib
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from vladdb.definitions.schema import Source
from vladdb.errors import VladdbError
from vladdb.inputs.files import path_literal
from vladdb.inputs.header import SEARCHED_ROWS, find_header
from vladdb.inputs.table import Column, Table, check_width, how_to_set
from vladdb.text import literal

MAX_LINE = 1_000_000
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class TextFile:
    path: Path
    file: str
    key: str
    source: Source
    gzipped: bool = False

    def table(self, expected: Set[str], copy: Path) -> Table:
        """`copy` is where the text goes if it is not in UTF-8, the only encoding that DuckDB reads well."""
        separator, skip, names = self._layout(expected)
        if self.source.encoding in ("utf-8", "utf-8-sig"):
            rows = scan(self.path, len(names), separator, skip, self.gzipped)
        else:
            with self._text() as text, copy.open("w", encoding="utf-8") as utf8:
                shutil.copyfileobj(text, utf8)
            rows = scan(copy, len(names), separator, skip)
        return Table(self.file, self.key, self.source, rows, text_columns(names), separator)

    def _bytes(self) -> IO[bytes] | gzip.GzipFile:
        return gzip.open(self.path) if self.gzipped else self.path.open("rb")

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if self.source.encoding == "utf-8" else self.source.encoding
        try:
            with io.TextIOWrapper(self._bytes(), encoding=encoding) as text:
                yield text
        except UnicodeError:
            raise self._wrong_encoding() from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise VladdbError(f"{self.file}: is a damaged or unfinished gzip file. Copy or export it again.") from None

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

    def _layout(self, expected: Set[str]) -> tuple[str, int, list[str]]:
        """The separator, how many rows stand above the header, and the header."""
        lines: list[str] = []
        with self._text() as text:
            for line in islice(self._lines(text), SEARCHED_ROWS):
                check_width(self.file, max(map(line.count, _SEPARATORS)) + 1 if not lines else 0)
                lines.append(line)
                if sum(map(len, lines)) > MAX_LINE:
                    break
        readings = {separator: _first_rows(lines, separator) for separator in _SEPARATORS}
        headers = {separator: find_header(rows, expected) for separator, rows in readings.items()}
        separator = max(headers, key=lambda separator: headers[separator][0])
        (_, filled), skip = headers[separator]
        if not filled:
            raise VladdbError(f"{self.file}: is empty. It needs a header row that names its columns.")
        names, *body = readings[separator][skip:]
        # Some exports end every row but the header with a separator.
        if (body := [row for row in body if row]) and all(row[len(names) :] == [""] for row in body):
            names.append("")
        return separator, skip, names

    def _wrong_encoding(self) -> VladdbError:
        with self._bytes() as raw:
            start = raw.read(2)
        where = ""
        with io.TextIOWrapper(self._bytes(), encoding=self.source.encoding, errors="replace") as text:
            lines = enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1)
            with suppress(UnicodeError, StopIteration):
                where = next(f"line {number} " for number, line in lines if "\ufffd" in line or "\0" in line)
        example = "utf-16" if start in (b"\xff\xfe", b"\xfe\xff") or b"\0" in start else "cp1252"
        return VladdbError(
            f"{self.file}: {where}is not {self.source.encoding} text. Save it as UTF-8 CSV, or name its encoding. "
            + how_to_set(self.key, self.source, f'encoding = "{example}"')
        )

    def check(self, expected: Set[str]) -> None:
        """Raise the file's first fault. It is slow, so it serves only to explain why a scan failed."""
        separator, skip, names = self._layout(expected)
        limit = csv.field_size_limit(MAX_LINE)
        with self._text() as text:
            reader = csv.reader(self._lines(text), delimiter=separator, strict=True, skipinitialspace=True)
            line = 1
            try:
                for index, row in enumerate(reader):
                    if row and index > skip and (fault := _row_fault(row, len(names), separator)):
                        raise VladdbError(f"{self.file}: line {line} {fault}")
                    line = reader.line_num + 1
            except csv.Error:
                raise VladdbError(
                    f"{self.file}: line {line} has a quote that is not closed at the end of its value. "
                    'Close or remove it. Within a quoted value, write a quote twice ("").'
                ) from None
            finally:
                csv.field_size_limit(limit)
            if isinstance(getattr(text, "newlines", None), tuple):
                raise VladdbError(
                    f"{self.file}: mixes Windows and Unix line ends, as when two files are joined. "
                    "Save it with one kind, or keep the files apart in a folder and name that."
                )


def _first_rows(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _row_fault(row: list[str], width: int, separator: str) -> str | None:
    if len(row) != width:
        return (
            f"has {len(row)} value{'s' * (len(row) > 1)} where the header has {width}. "
            f"Mend or remove the line. A value that holds {separator!r} needs double quotes around it."
        )
    if any("\n" in value and value.count(separator) >= width - 1 for value in row):
        return "opens a quote that closes only on a later row, so the rows between would be lost. Remove both quotes."
    return None


def text_columns(names: list[str]) -> list[Column]:
    return [Column(name.strip(), f"c{index}") for index, name in enumerate(names)]


def scan(path: Path, width: int, separator: str = ",", skip: int = 0, gzipped: bool = False) -> str:
    """The rows that are not wholly empty, as text columns c0, c1, ... in which an empty value is ''."""
    columns = [f"c{index}" for index in range(width)]
    # With DuckDB's usual null text, a row with one value too many passes whenever its last value is empty.
    reader = (
        f"read_csv({path_literal(path)}, auto_detect = false, header = true, skip = {skip}, "
        f"delim = {literal(separator)}, quote = '\"', escape = '\"', strict_mode = true, nullstr = chr(1), "
        f"max_line_size = {MAX_LINE}, compression = '{'gzip' if gzipped else 'none'}', hive_partitioning = false, "
        f"columns = {dict.fromkeys(columns, 'varchar')})"
    )
    # A stray pair of quotes makes one value of the rows between them.
    swallowed = " or ".join(
        f"(strlen({column}) >= {width} and contains({column}, chr(10)) "
        f"and len(string_split({column}, {literal(separator)})) >= {width})"
        for column in columns
    )
    return (
        f"(from {reader} where case when {swallowed} then error('stray quotes') "
        f"when c0 >= '!' then true else trim(concat({', '.join(columns)})) <> '' end)"
    )
