"""One file, sheet, database table or mapping query, before any value in it is parsed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from vladdb.definitions.fields import column_key
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError

MAX_COLUMNS = 2000
_EXCEL_ROWS = (65_536, 1_048_576)  # The most that its older and newer sheets hold.


@dataclass(frozen=True)
class Column:
    name: str
    sql: str
    type: str = "VARCHAR"


@dataclass
class Table:
    file: str  # As messages name it.
    key: str  # Where vladdb.toml describes it.
    source: Source
    rows: str  # What follows FROM.
    listed: list[Column]
    separator: str | None = None
    footer: str | None = None  # A total or a count of rows, which was cut off.
    ragged: Mapping[int, str] = field(default_factory=dict)  # The lines that were left out, each with its fault.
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

    def fault(self, name: str) -> str | None:
        """Why a column that other files of the same input have cannot be taken from this one."""
        if name in self.repeated:
            return f'{self.file}: has two columns named "{name}". Rename or remove one.'
        if name not in self.columns:
            return f'{self.file}: has no column "{name}", though other files of {self.key} have. Add it to the file.'
        return None

    def remedy(self, setting: str) -> str:
        return how_to_set(self.key, self.source, setting)


def is_nested(kind: str) -> bool:
    return kind.startswith(("STRUCT", "MAP", "UNION")) or kind.endswith("]")


def check_width(file: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise VladdbError(
            f"{file}: has {columns:,} columns, past the limit of {MAX_COLUMNS:,}. Export only the columns you need."
        )


def check_length(file: str, rows: int) -> None:
    """`rows` includes the header. Another program may have added one to what Excel saved."""
    if most := next((most for most in _EXCEL_ROWS if rows in (most, most + 1)), None):
        raise VladdbError(
            f"{file}: has exactly the {most:,} rows that an Excel sheet holds, so it was almost surely cut short. "
            "Export it again without Excel. If it is whole, divide it into two files."
        )


def how_to_set(key: str, source: Source, setting: str = "", encodings: Mapping[str, str] | None = None) -> str:
    """The whole line, with what it has already, and this setting for all its files or an encoding for some."""
    section, name = key.rsplit(".", 1)
    if not source.paths:
        return f"In vladdb.toml, add {setting} to {key}."
    written = source.model_dump(by_alias=True, exclude_defaults=True, exclude={setting.partition(" ")[0]})
    own = {each["path"]: each for each in written["path"] if isinstance(each, dict)}
    for file, encoding in (encodings or {}).items():
        own[file] = own.get(file, {"path": file}) | {"encoding": encoding}
    paths = [*(each for each in written["path"] if isinstance(each, str) and each not in own), *own.values()]
    written["path"] = paths if len(paths) > 1 or own else paths[0]
    line = _as_toml(written).removesuffix(" }") + (f", {setting} }}" if setting else " }")
    return f"In vladdb.toml, under [{section}], write {name} = {line}."


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


class WrongEncodingError(VladdbError):
    """`likely` is for the advice alone. No file is read in an encoding that vladdb.toml does not name."""

    def __init__(self, fault: str, advice: str, likely: str) -> None:
        super().__init__(f"{fault} {advice}")
        self.fault, self.likely = fault, likely
