"""Finds out whether an input is to blame for a query that failed, and says how."""

from collections.abc import Iterable

import duckdb

from vladdb.errors import VladdbError
from vladdb.inputs.catalog import Catalog, damaged
from vladdb.inputs.problems import brief, without_values
from vladdb.inputs.table import Table

# A wrong query, a lack of memory or an interruption is never the fault of a row.
_NOT_FROM_ROWS = (duckdb.OutOfMemoryException, duckdb.InterruptException, duckdb.BinderException)


def explain(catalog: Catalog, mappings: Iterable[Table], error: duckdb.Error) -> None:
    """Scan each file and then each mapping query alone, and raise a VladdbError for the first that fails."""
    if isinstance(error, _NOT_FROM_ROWS):
        return
    with catalog.connection.cursor() as connection:
        for table in catalog.files:
            if failure := _failure(connection, table):
                for text, its_table, expected in catalog.texts:
                    if its_table is table:
                        text.check(expected)
                raise damaged(table.file, failure) from None
        for table in mappings:
            if failure := _failure(connection, table):
                if brief(failure).startswith(tuple(f"{file.file}: " for file in catalog.files)):
                    raise VladdbError(brief(failure)) from None
                raise VladdbError(
                    f"{table.file}: fails on a row: {without_values(failure)} Hand the value on as text, so that a "
                    "bad row is rejected and listed, or use try_cast or try_strptime."
                ) from None


def _failure(connection: duckdb.DuckDBPyConnection, table: Table) -> duckdb.Error | None:
    try:
        connection.execute(f"select max(hash(columns(*))) from {table.rows}").fetchall()
    except _NOT_FROM_ROWS:
        return None
    except duckdb.Error as error:
        return error
    return None
