"""The strict scan of a delimited file. DuckDB's sniffer can lose rows without a word, so it is told everything."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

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

    @property
    def columns(self) -> list[Column]:
        return [Column(name.strip(), f"c{index}") for index, name in enumerate(self.names)]

    def has_values(self, line: str) -> bool:
        return bool(line.strip(f" \t\n{self.separator}"))

    def scan(self, path: Path, expected: Set[str], gzipped: bool = False, quotes_span_lines: bool = False) -> str:
        """The rows that are not empty, as text in which an empty value is ''."""
        columns = [column.sql for column in self.columns]
        # With DuckDB's usual null text, a row with one value too many passes whenever its last value is empty.
        reader = (
            f"read_csv({path_literal(path)}, auto_detect = false, header = true, skip = {self.skip}, "
            f"delim = {literal(self.separator)}, quote = '\"', escape = '\"', strict_mode = true, nullstr = chr(1), "
            f"max_line_size = {MAX_LINE}, compression = '{'gzip' if gzipped else 'none'}', "
            f"hive_partitioning = false, columns = {dict.fromkeys(columns, 'varchar')})"
        )
        # Testing columns that nothing else reads would slow the scan of a wide file.
        telling = [column.sql for column in self.columns if column_key(column.name) in expected] or columns
        keep = f"when {telling[0]} >= '!' then true else trim(concat({', '.join(telling)})) <> ''"
        if quotes_span_lines:
            swallowed = " or ".join(f"contains({column}, chr(10))" for column in columns)
            widest = ", ".join(f"if(contains({c}, chr(10)), {c}, '')" for c in columns)
            rows = f"lambda value: len(string_split(value, {literal(self.separator)})) >= {len(columns)}"
            keep = (
                f"when if({swallowed}, len(list_filter([{widest}], {rows})) > 0, false) "
                f"then error('a stray pair of quotes has made one value of the rows between them') {keep}"
            )
        return f"(from {reader} where case {keep} end)"
