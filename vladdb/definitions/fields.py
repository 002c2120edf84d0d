"""The kinds of value that vladdb.toml holds, and the marks by which a key says what it reads of the extract."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args, get_type_hints

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from vladdb.definitions.codes import checked_procedures, checked_range

Kind = Literal["flag", "risk", "number", "unit", "category"]
Mark = TypeVar("Mark")


class Reads:
    """A key that is set needs these columns of the episodes, and uses those in `if_present` where there are any."""

    def __init__(self, *columns: str, if_present: tuple[str, ...] = ()) -> None:
        self.columns, self.if_present = columns, if_present


# The principal diagnosis may hold a second code, and a repeat of it is no secondary one.
READS_SECONDARY_CODES = Reads("secondary_diagnoses", if_present=("principal_diagnosis",))


@dataclass(frozen=True)
class NamesColumns:
    """A key's value names columns of the episodes or of the hospitals, which are read as this kind."""

    kind: Kind


class Range:
    """Two values, which the SQL sees as `lowest` and `highest`."""


class IcdRanges:
    """ICD-10 codes and ranges, which the SQL sees as a row of code_lists."""


def _as_seen(text: str) -> str:
    """Text as the reader hands it on: with plain spaces, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", text.strip().replace("\u00a0", " "))


def column_key(name: str) -> str:
    """Column names match whatever their case, and a space equals an underscore."""
    return re.sub(r"\s+", "_", _as_seen(name).lower())


def _date(value: object) -> object:
    if isinstance(value, str):
        try:
            return date.fromisoformat(value)
        except ValueError:
            raise ValueError(f'"{value}" is not a date. Write it as 2020-12-31.') from None
    return value


def as_read(column: str, level: str) -> str:
    """A level as the reader spells it."""
    sexes = {"m": "male", "1": "male", "f": "female", "2": "female"}
    return sexes.get(level.lower(), level.lower()) if column == "sex" else level


def as_level(text: str) -> str:
    return re.sub(r"^(-?\d+)\.0+$", r"\1", _as_seen(text))


def _level(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return as_level(str(value)) if isinstance(value, str | int | float) else value


def _ordered_days(days: list[date]) -> list[date]:
    if len(days) != 2 or days[0] > days[1]:
        written = ", ".join(map(str, days))
        raise ValueError(f"[{written}] is not a period. Write its first and last day: [[2020-04-01, 2020-07-31]].")
    return days


def _ordered(span: list[int]) -> list[int]:
    if len(span) != 2 or span[0] > span[1]:
        raise ValueError(f"{span} is not a range. Write the lowest and the highest value, such as [30, 89].")
    return span


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,99}", name):
        raise ValueError(f'"{name}" cannot be a name. Use up to 100 letters, digits, underscores, spaces or hyphens.')
    return name


Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Name = Annotated[str, AfterValidator(_name)]
Column = Annotated[Text, Field(min_length=1), AfterValidator(column_key)]
Level = Annotated[Text, BeforeValidator(_level)]
Day = Annotated[date, BeforeValidator(_date), Field(ge=date(1900, 1, 1), le=date(9000, 1, 1))]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Years = Annotated[int, Field(ge=1, le=100)]
Months = Annotated[int, Field(ge=1, le=1200)]
Share = Annotated[float, Field(ge=0, le=1)]
Span = Annotated[list[Count], AfterValidator(_ordered), PlainSerializer(tuple), Range()]
Days = Annotated[list[Day], AfterValidator(_ordered_days), PlainSerializer(tuple), Range()]
Codes = Annotated[list[Annotated[str, AfterValidator(checked_range)]], Field(min_length=1), IcdRanges()]
Procedures = Annotated[list[Annotated[str, AfterValidator(checked_procedures)]], Field(min_length=1)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True)

    def marked(self, kind: type[Mark]) -> Iterator[tuple[str, Any, Mark]]:
        """Each key that is set and has a mark of this kind, with its value and the mark."""
        for key, annotation in annotations(type(self)).items():
            if value := getattr(self, key):
                yield from ((key, value, mark) for mark in _marks(annotation) if isinstance(mark, kind))


@cache
def annotations(model: type[Table]) -> dict[str, Any]:
    hints = get_type_hints(model, include_extras=True)
    return {key: hints[key] for key in model.model_fields}


def _marks(annotation: Any) -> Iterator[object]:
    yield annotation
    for part in get_args(annotation):
        yield from _marks(part)
