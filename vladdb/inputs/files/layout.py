"""The strict scan of a delimited file. DuckDB's sniffer can lose rows without a word, so it is told everything."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from vladdb.definitions.fields import column_key
from vladdb.inputs.files.paths import path_literal
from vladdb.inputs.table import Column
from vladdb.text import literal

MAX_LINE = 1_000_000


@dataclass(frozen=True)
class Layout:
    names: list[str]
    separator: str = ","
    skip: int = 0  # Rows above the header.
    has_header: bool = True

    @classmethod
    def unnamed(cls, width: int, separator: str = ",") -> Self:
        return cls([f"column{number}" for number in range(1, width + 1)], separator, has_header=False)

    @property
    def first_rows(self) -> int:
        """How many rows come before the data."""
        return self.skip + self.has_header

    def wrong_width(self, row: list[str]) -> str:
        others = "the header has" if self.has_header else "other rows have"
        return f"has {len(row)} value{'s' * (len(row) > 1)} where {others} {len(self.names)}"

    @property
    def columns(self) -> list[Column]:
        return [Column(name.strip(), f"c{index}") for index, name in enumerate(self.names)]

    def has_values(self, line: str) -> bool:
        return bool(line.strip(f" \t\n{self.separator}"))

    def _is_heading(self, telling: list[str]) -> str:
        """The test for a row that repeats the header, or underlines it with dashes as sqlcmd does."""
        first = self.columns[0]
        tested = [column for column in self.columns if column.sql in (first.sql, *telling)]
        # Where files were joined, a byte order mark may come before the header.
        names = " and ".join(f"trim({column.sql}, ' ' || chr(65279)) = {literal(column.name)}" for column in tested)
        dashes = " and ".join(f"regexp_full_match({column.sql}, ' *-+ *')" for column in tested)
        return (
            f"case when starts_with({first.sql}, '--') then {dashes} "
            f"when contains({first.sql}, {literal(first.name)}) then {names} end"
        )

    def scan(self, path: Path, expected: Set[str], gzipped: bool = False, quotes_span_lines: bool = False) -> str:
        """The rows of data, as text in which an empty value is ''."""
        columns = [column.sql for column in self.columns]
        # With DuckDB's usual null text, a row with one value too many passes whenever its last value is empty.
        reader = (
            f"read_csv({path_literal(path)}, auto_detect = false, header = false, skip = {self.first_rows}, "
            f"delim = {literal(self.separator)}, quote = '\"', escape = '\"', strict_mode = true, nullstr = chr(1), "
            f"max_line_size = {MAX_LINE}, compression = '{'gzip' if gzipped else 'none'}', "
            f"hive_partitioning = false, columns = {dict.fromkeys(columns, 'varchar')})"
        )
        # Testing columns that nothing else reads would slow the scan of a wide file.
        telling = [column.sql for column in self.columns if column_key(column.name) in expected] or columns
        keep = f"when {telling[0]} >= '!' then true else trim(concat({', '.join(telling)})) <> ''"
        if self.has_header:
            keep = f"when {self._is_heading(telling)} then false {keep}"
        if quotes_span_lines:
            swallowed = " or ".join(f"contains({column}, chr(10))" for column in columns)
            widest = ", ".join(f"if(contains({c}, chr(10)), {c}, '')" for c in columns)
            rows = f"lambda value: len(string_split(value, {literal(self.separator)})) >= {len(columns)}"
            keep = (
                f"when if({swallowed}, len(list_filter([{widest}], {rows})) > 0, false) "
                f"then error('a stray pair of quotes has made one value of the rows between them') {keep}"
            )
        return f"(from {reader} where case {keep} end)"
