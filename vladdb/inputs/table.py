"""One file, sheet, database table or mapping query, before any value in it is parsed."""

import json
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vladdb.definitions.fields import column_key
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError

MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Column:
    name: str
    sql: str
    type: str = "VARCHAR"


class Remark(NamedTuple):
    """Something about a file that becomes a finding of this kind."""

    kind: Literal["footer", "utc_times"]
    column_name: str
    value: str


@dataclass
class Table:
    file: str  # As messages name it.
    key: str  # Where vladdb.toml describes it.
    source: Source
    rows: str  # What follows FROM.
    listed: list[Column]
    separator: str | None = None
    remarks: list[Remark] = field(default_factory=list)
    columns: dict[str, Column] = field(init=False, default_factory=dict)
    repeated: set[str] = field(init=False, default_factory=set)

    def __post_init__(self) -> None:
        check_width(self.file, len(self.listed))
        for column in self.listed:
            if name := column_key(column.name):
                if name in self.columns:
                    self.repeated.add(name)
                self.columns.setdefault(name, column)

    def add_unless_present(self, column: Column) -> None:
        self.columns.setdefault(column_key(column.name), column)

    @property
    def is_text(self) -> bool:
        return self.separator is not None

    def fault(self, name: str) -> str | None:
        """Why a column that other files of the same input have cannot be taken from this one."""
        if name in self.repeated:
            return f'{self.file}: has two columns named "{name}". Rename or remove one.'
        if name not in self.columns:
            return f'{self.file}: has no column "{name}", though other files of {self.key} have. Add it to the file.'
        return None

    def remedy(self, setting: str) -> str:
        return how_to_set(self.key, self.source, setting)


def check_width(file: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise VladdbError(
            f"{file}: has {columns:,} columns, past the limit of {MAX_COLUMNS:,}. Export only the columns you need."
        )


def how_to_set(key: str, source: Source, setting: str) -> str:
    section, name = key.rsplit(".", 1)
    if not source.paths:
        return f"In vladdb.toml, add {setting} to {key}."
    path = json.dumps(source.paths if len(source.paths) > 1 else source.path, ensure_ascii=False)
    return f"In vladdb.toml, under [{section}], write {name} = {{ path = {path}, {setting} }}."
