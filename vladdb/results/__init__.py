"""Reads one run's results."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import duckdb

from vladdb import __version__
from vladdb.engine.database import Connection, attach, connect, table_names
from vladdb.errors import VladdbError, suggestion
from vladdb.store.folder import RESULTS, ProjectFolder

if TYPE_CHECKING:
    import altair
    import ibis
    import pyarrow as pa


class Results:
    """One run's result tables. Each is an attribute, as a lazy Ibis table: `results.signals`.

    It goes on showing the same run when a later build publishes another.
    """

    def __init__(self, connection: Connection, folder: Path | None) -> None:
        self._connection = connection
        self._database = connection.execute("select current_database()").fetchall()[0][0]
        self.folder = folder

    @cached_property
    def tables(self) -> list[str]:
        """The names of the result tables."""
        return table_names(self._connection, self._database)

    def sql(self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> pa.Table:
        """Run a query. `parameters` fills its `?` from a list, or its `$name` from a dict."""
        try:
            found = self._connection.sql(query, params=parameters)
            if found is None:
                raise VladdbError("The statement returns no table. Give a query, such as: select * from signals")
            return found.to_arrow_table()
        except duckdb.Error as error:
            raise VladdbError(str(error)) from None

    def chart(
        self,
        indicator: str,
        unit: str,
        style: Literal["limits", "signals"] = "limits",
        x: Literal["case", "date"] = "case",
    ) -> altair.LayerChart:
        """One unit's VLAD. `vladdb.charts` has the other charts."""
        from vladdb import charts

        return charts.vlad(self, indicator, unit, style, x)

    def close(self) -> None:
        """Release the file. Windows lets no build replace it until then."""
        if "_ibis" in vars(self):
            self._ibis.disconnect()
        self._connection.close()

    def __getitem__(self, name: str) -> ibis.Table:
        if name not in self.tables:
            raise VladdbError(f'There is no result table "{name}". {suggestion(name, self.tables)}')
        return self._ibis.table(name)

    def __getattr__(self, name: str) -> ibis.Table:
        if name.startswith("_") or name == "tables":
            raise AttributeError(name)
        try:
            return self[name]
        except VladdbError as error:
            raise AttributeError(str(error)) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Results({', '.join(self.tables)})"

    @cached_property
    def _ibis(self) -> Any:
        import ibis

        own = self._connection.cursor()
        own.execute(f"use {self._database}")
        return ibis.duckdb.from_connection(_Unspoilt(own))


class _Unspoilt:
    """A connection for Ibis 12, whose failed calls leave a result unread. DuckDB 2 would refuse every later query."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __getattr__(self, name: str) -> Any:
        if name != "close":
            self._connection.abort()
        return getattr(self._connection, name)


def open(folder: str | os.PathLike[str] = ".") -> Results:
    """The latest results of the project in `folder`, read-only."""
    return Results(connect_to_results(Path(folder)), Path(folder))


def connect_to_results(folder: Path) -> Connection:
    home = ProjectFolder(folder)
    home.recover()
    path = home.build / RESULTS
    if not path.exists():
        raise VladdbError(f"{folder} has no results. Name a project's folder, or run: vladdb build")
    connection = connect()
    try:
        attach(connection, path, "results")
    except duckdb.Error as error:
        raise VladdbError(
            f"Cannot read {path}. Close any program that has it open for writing, or run: vladdb build\n{error}"
        ) from None
    connection.execute("use results")
    ((version,),) = connection.execute("select arg_max(vladdb_version, run_id) from runs").fetchall()
    if version.split(".")[:2] != __version__.split(".")[:2]:
        connection.close()
        raise VladdbError(
            f"The results in {folder} are of vladdb {version}, and this is {__version__}. Run: vladdb build"
        )
    return connection
