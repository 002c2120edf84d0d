"""Opens the table or query of a source that has a URL."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from vladdb.connections import urls
from vladdb.definitions.sources import Source
from vladdb.engine.database import attach, connect
from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.remote import drivers, expressions, frames, postgres
from vladdb.inputs.remote.fetching import Opener, Remote, write_batches
from vladdb.inputs.remote.selection import Selection
from vladdb.text import identifier

_NO_SUBQUERY = re.compile(r"(?is)\A(\s|;|--[^\n]*\n|/\*.*?\*/)*(with\b|select\b.*\border\s+by\b)")


def opened(key: str, source: Source, folder: Path) -> Opener:
    asked = Selection.of(key, source)
    if urls.scheme(asked.url) == "postgres":
        return postgres.opened(asked)
    if urls.scheme(asked.url) in drivers.DRIVERS:
        return _through_driver(asked)
    return _in_duckdb(asked, folder) if urls.scheme(asked.url) == "duckdb" else _through_ibis(asked, folder)


@contextmanager
def _through_driver(asked: Selection) -> Iterator[Remote]:
    connected, quotes = drivers.DRIVERS[str(urls.scheme(asked.url))]
    stack = ExitStack()
    with urls.connecting(asked.where, asked.url):
        ask = stack.enter_context(connected(asked.url))
    try:
        # SQL Server takes neither WITH nor ORDER BY in a subquery.
        if connected is drivers.odbc and _NO_SUBQUERY.search(asked.query or ""):
            yield _as_written(asked, ask)
        else:
            yield _by_column(asked, ask, quotes)
    finally:
        with suppress(Exception):  # It must not hide the error that ended the connection.
            stack.close()


def _as_written(asked: Selection, ask: drivers.Ask) -> Remote:
    with asked.describing():
        schema, batches = ask(str(asked.query))

    def save(used: list[str], path: Path) -> None:
        write_batches(pa.schema(map(schema.field, used)), (batch.select(used) for batch in batches), path)

    return Remote(schema.names, save, asked.url)


def _by_column(asked: Selection, ask: drivers.Ask, quotes: str) -> Remote:
    quote, names = _described(asked, ask, quotes)

    def save(used: list[str], path: Path) -> None:
        with asked.describing():
            rows = ask(f"select {', '.join(identifier(name, quote) for name in used)} from {asked.rows_in(quote)}")
        write_batches(*rows, path)

    return Remote(names, save, asked.url)


def _described(asked: Selection, ask: drivers.Ask, quotes: str) -> tuple[str, list[str]]:
    """The quote that names take, and the columns. MySQL, which takes "name" for text, refuses it as an alias."""
    failures: list[str] = []
    for quote in quotes:
        try:
            with asked.describing():
                alias = identifier("described", quote)
                schema, batches = ask(f"select * from (select * from {asked.rows_in(quote)}) {alias} where 1 = 0")
                list(batches)
            return quote, schema.names
        except VladdbError as error:
            failures += error.problems
    raise VladdbError(*failures)


@contextmanager
def _through_ibis(asked: Selection, folder: Path) -> Iterator[Remote]:
    import ibis

    kind = str(urls.scheme(asked.url))
    if kind not in (known := [point.name for point in ibis.util.backend_entry_points()]):
        advice = "Give object storage as `path`." if kind in urls.STORAGE else suggestion(kind, [*known, "odbc"])
        raise VladdbError(f"{asked.where}: {kind}:// is not a database that Ibis reaches. {advice}")
    with urls.connecting(asked.where, asked.url):
        url = f"{kind}://{asked.url.split('://', 1)[1]}"
        account = {key: value for key, value in urls.settings(url).items() if key in ("user", "password")}
        backend = ibis.sqlite.connect(_file(asked, folder)) if kind == "sqlite" else ibis.connect(url, **account)
    with ExitStack() as stack:
        if kind != "pyspark":  # Its session is the whole program's.
            stack.callback(_disconnect, backend)
        *places, name = asked.parts
        database = tuple(places) if len(places) > 1 else "".join(places) or None
        with asked.describing():
            try:
                table = backend.sql(asked.query) if asked.query else backend.table(name, database=database)
            except ibis.common.exceptions.TableNotFound:
                raise asked.missing([*places, each] for each in backend.list_tables(database=database)) from None
        yield expressions.remote(table, asked.url)


def _disconnect(backend: Any) -> None:
    with suppress(Exception):  # It must not hide the error that ended the connection.
        backend.disconnect()


@contextmanager
def _in_duckdb(asked: Selection, folder: Path) -> Iterator[Remote]:
    """Ibis 12 can run no query on DuckDB 2."""
    with connect() as own:
        remedy = "Close any program that is writing to it."
        with urls.explained(f"{asked.where}: cannot open {asked.url}", remedy):
            attach(own, _file(asked, folder), "source")
        with asked.describing():
            rows = own.execute("use source").sql(f"from {asked.rows}")
        yield frames.relation(rows)


def _file(asked: Selection, folder: Path) -> Path:
    """SQLite would make an empty database in place of a missing one."""
    if not (path := urls.file_of(asked.url, folder)).is_file():
        raise VladdbError(
            f"{asked.where}: {path.absolute()} does not exist. After three slashes a path is relative to the project, "
            "and a fourth begins a full one."
        )
    return path
