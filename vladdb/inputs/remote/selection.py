"""What a source with a URL asks of its database."""

import csv
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Self

from vladdb.connections import urls
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError, suggestion
from vladdb.text import identifier


def own_name(key: str) -> str:
    """The name under [sources] or [inputs], or the last word of a key such as indicators.x.risk.coefficients."""
    return key.rsplit(".", 1)[1] if key.startswith("indicators.") else key.split(".", 1)[1]


@dataclass(frozen=True)
class Selection:
    where: str  # Its place in vladdb.toml.
    url: str = field(repr=False)
    table: str
    query: str | None

    @classmethod
    def of(cls, key: str, source: Source) -> Self:
        """Without a table or a query, the table has the source's own name."""
        where = f"vladdb.toml: {key}"
        if not (url := source.url or os.environ.get(str(source.url_env), "").strip()):
            raise VladdbError(f"{where}.url_env: {source.url_env} is not set. Set it to the database's URL.")
        try:
            urls.checked(url)
        except ValueError as error:
            raise VladdbError(f"{where}.url_env: the value of {source.url_env} {error}") from None
        query = source.query and (source.query.rstrip("; \t\r\n") or source.query)
        return cls(where, url, source.table or own_name(key), query)

    @property
    def parts(self) -> list[str]:
        """The table's name, after those of its schema and database. One that holds a dot stands in double quotes."""
        return next(csv.reader([self.table], delimiter=".")) if '"' in self.table else self.table.split(".")

    @property
    def rows(self) -> str:
        """What follows FROM, in standard SQL."""
        return self.rows_in('"')

    def rows_in(self, quote: str) -> str:
        """Oracle takes no AS before a table's alias."""
        return f"({self.query}\n) selected" if self.query else ".".join(identifier(part, quote) for part in self.parts)

    def describing(self) -> AbstractContextManager[None]:
        what = "its query" if self.query else f'"{self.table}"'
        remedy = f"{'Mend the query' if self.query else 'Check its name'}, and check that the account may read it."
        return urls.explained(f"{self.where}: {urls.shown(self.url)} refuses {what}", remedy, self.url)

    def missing(self, found: Iterable[Iterable[str]]) -> VladdbError:
        """`found` has the parts of each table's name."""
        tables = [".".join(identifier(part) if "." in part else part for part in parts if part) for parts in found]
        return VladdbError(
            f'{self.where}: {urls.shown(self.url)} has no table "{self.table}". {suggestion(self.table, tables)} '
            'Name it with table = "schema.name", in the case that the database has.'
        )
