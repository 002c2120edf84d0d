"""The keys of [sources] and [inputs]: where the data is, and how it is written."""

import codecs
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from vladdb.connections import urls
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


def _path(path: str) -> str:
    if scheme := urls.scheme(path):
        if scheme not in urls.STORAGE:
            raise ValueError(
                f"{scheme}:// is not object storage ({', '.join(urls.STORAGE)}). "
                'For a database, write { url = "...", table = "..." }.'
            )
        if urls.shown(urls.checked(path)) != path:
            raise ValueError(
                "holds a password, a ? or a ;. Credentials and options come from the environment: remove it."
            )
    elif re.search(r"(?i)://|\b(password|pwd)=", path):
        raise ValueError('is neither a path nor a URL. Write a database as "postgresql://user@host/database".')
    return path


def _variable(name: str) -> str:
    if not re.fullmatch(r"\w+", name):
        raise ValueError('is not the name of an environment variable. Write one such as "PAS_URL", with no $.')
    return name


_Filled = Annotated[Text, Field(min_length=1)]
_Path = Annotated[_Filled, AfterValidator(_path)]


class OwnSettings(Table):
    """Those of some files of a list, in place of the list's."""

    path: _Path
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    header: bool | None = None
    date_format: Text | None = None
    decimal: Literal[".", ","] | None = None
    table: Text | None = None
    sheet: Text | None = None


_Listed = Annotated[
    Annotated[_Path, Tag("[text]")] | Annotated[OwnSettings, Tag("[table]")],
    Discriminator(lambda value: "[table]" if isinstance(value, dict | OwnSettings) else "[text]"),
]


class Source(Table):
    listed: Annotated[list[_Listed], Field(min_length=1, alias="path"), BeforeValidator(_paths)] = []
    # Definitions are published. These two are left out, since either can hold a password.
    url: Annotated[Text, AfterValidator(urls.checked)] | None = Field(default=None, repr=False, exclude=True)
    query: _Filled | None = Field(default=None, repr=False, exclude=True)
    url_env: Annotated[Text, AfterValidator(_variable)] | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] = "utf-8"
    header: bool = True
    date_format: Text | None = None
    decimal: Literal[".", ","] | None = None
    table: Text | None = None
    sheet: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: object) -> object:
        if isinstance(value, str) and urls.scheme(value) not in (None, *urls.STORAGE):
            return {"url": value}
        return {"path": value} if isinstance(value, str | list) else value

    @model_validator(mode="before")
    @classmethod
    def _hide_stray_secrets(cls, value: object) -> object:
        """The message about an unknown key quotes its value."""
        if not isinstance(value, dict):
            return value
        stray = value.keys() - {field.alias or name for name, field in cls.model_fields.items()}
        return value | {key: "***" for key in stray if urls.is_secret(key) or "=" in str(value[key])}

    @model_validator(mode="after")
    def _is_in_one_place(self) -> Self:
        if sum(map(bool, (self.paths, self.url, self.url_env))) != 1:
            raise ValueError("give exactly one of `path`, `url` and `url_env`.")
        if self.query and self.paths:
            raise ValueError("`query` is for a `url`. To select from files, name a .sql file under [inputs].")
        if self.query and self.table:
            raise ValueError("give `table` or `query`, not both.")
        return self

    @property
    def paths(self) -> list[str]:
        return [each if isinstance(each, str) else each.path for each in self.listed]

    def by_path(self) -> list[tuple[str, Self]]:
        """Each path with its settings. Those with their own come last, so that they overrule a pattern."""
        own = [each for each in self.listed if isinstance(each, OwnSettings)]
        return [(each, self) for each in self.listed if isinstance(each, str)] + [
            (each.path, self.model_copy(update=each.model_dump(exclude={"path"}, exclude_none=True))) for each in own
        ]

    @property
    def path(self) -> str:
        """As messages name it."""
        return ", ".join(self.paths) or (urls.shown(self.url) if self.url else f"${self.url_env}")


class DatedSource(Source):
    complete_from: Day | None = None
    complete_to: Day | None = None


class Inputs(Table):
    episodes: DatedSource
    diagnoses: Source | None = None
    deaths: DatedSource | None = None
    hospitals: Source | None = None
