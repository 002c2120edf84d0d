"""The keys of [sources] and [inputs]: where the data is, and how it is written."""

import codecs
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from vladdb.definitions.fields import Day, Table, Text


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ValueError(f'"{name}" is not an encoding. Write one such as "utf-8", "cp1252" or "utf-16".') from None


def _paths(value: object) -> object:
    if not isinstance(value, list):
        return [value]
    if len(value) > 1 and any(str(path).lower().endswith(".sql") for path in value):
        raise ValueError("lists a query among other paths. Name the one query, and its files under [sources].")
    return value


_Path = Annotated[Text, Field(min_length=1)]


class Source(Table):
    paths: Annotated[list[_Path], Field(min_length=1, alias="path"), BeforeValidator(_paths)]
    encoding: Annotated[str, AfterValidator(_encoding)] = "utf-8"
    date_format: Text | None = None
    decimal: Literal[".", ","] | None = None
    table: Text | None = None
    sheet: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: object) -> object:
        return {"path": value} if isinstance(value, str | list) else value

    @property
    def path(self) -> str:
        """As messages name it."""
        return ", ".join(self.paths)


class DatedSource(Source):
    complete_to: Day | None = None


class Inputs(Table):
    episodes: DatedSource
    diagnoses: Source | None = None
    deaths: DatedSource | None = None
    hospitals: Source | None = None
