"""Streams an Ibis table from its backend, which runs its filters and hands on only the used columns."""

from functools import partial
from pathlib import Path
from typing import Any

from vladdb.errors import VladdbError
from vladdb.inputs.remote.fetching import ROWS_AT_ONCE, Remote, write_batches

# Their Ibis backends change values: an empty bit to false, a long number to a float, 0.37 to 0.
_INEXACT = ("mssql", "mysql", "oracle")


def remote(table: Any, url: str = "") -> Remote:
    return Remote(list(table.columns), partial(_save, table), url)


def _save(table: Any, names: list[str], path: Path) -> None:
    table = table.select(names)
    backend = table.get_backend()
    if backend.name in _INEXACT:
        raise VladdbError(
            f"Ibis does not hand on every value of {backend.name} as it is stored. Give that source as a `url` with a "
            "`query` in vladdb.toml. ibis.to_sql(table) prints the query."
        )
    if backend.name == "duckdb":  # Ibis 12 cannot ask DuckDB 2 for batches.
        table.to_parquet(path)
    elif backend.name == "sqlite":
        from ibis.backends.sql import SQLBackend

        # The backend's own method goes through pandas too, and holds all rows at once.
        batches = SQLBackend.to_pyarrow_batches(backend, _as_stored(table), chunk_size=ROWS_AT_ONCE)
        write_batches(batches.schema, batches, path)
    else:
        # Rows may pass through pandas, which rounds long whole numbers in a column with an empty value.
        as_text = table.cast({name: "string" for name, kind in table.schema().items() if kind.is_int64()})
        write_batches(table.schema().to_pyarrow(), as_text.to_pyarrow_batches(chunk_size=ROWS_AT_ONCE), path)


def _as_stored(table: Any) -> Any:
    """A column of SQLite holds anything, whatever it declares. It is a number if all its values are, and else text."""
    import ibis

    types = ["int64", "float64", "string"]
    ranks = {
        name: table[name].typeof().cases(("null", ibis.null("int8")), ("integer", 0), ("real", 1), else_=2).max()
        for name in table.columns
    }
    (widest,) = table.aggregate(**ranks).to_pyarrow().to_pylist()
    return table.cast({name: types[2 if rank is None else rank] for name, rank in widest.items()})
