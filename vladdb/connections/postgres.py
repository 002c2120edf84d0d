"""Connects to PostgreSQL through ADBC, which moves rows many times faster than the driver that Ibis uses."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from vladdb.connections import urls


@contextmanager
def session(where: str, url: str) -> Iterator[Any]:
    """A cursor within a transaction. What the block does not commit is rolled back."""
    parts = urlsplit(url)
    account, at, server = parts.netloc.rpartition("@")
    # libpq would quote a password with a stray % in its error, and end one at its first @.
    account = ":".join(quote(unquote(part), safe="") for part in account.split(":", 1))
    database, _, schema = parts.path.removeprefix("/").partition("/")  # Ibis's URLs may end in a schema.
    with urls.connecting(where, url):
        from adbc_driver_postgresql import dbapi

        # The server converts its text to UTF-8, or stops at bytes that are not.
        options = "&".join(filter(None, [parts.query, "client_encoding=UTF8"]))
        connection = dbapi.connect(f"postgresql://{account}{at}{server}/{database}?{options}")
    cursor = connection.cursor()
    try:
        if schema:
            cursor.execute("select set_config('search_path', quote_ident($1), false)", [unquote(schema)])
        yield cursor
    finally:
        with suppress(dbapi.Error):  # It must not hide the error that ended the connection.
            cursor.close()
            connection.close()


def rows(cursor: Any, query: str, *parameters: object) -> list[tuple[Any, ...]]:
    cursor.execute(query, parameters or None)
    return list(cursor.fetchall())
