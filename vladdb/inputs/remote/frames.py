"""Tables that a program hands over: Ibis tables, Arrow data, DuckDB relations, and pandas, Polars or Spark frames."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from vladdb.connections import urls
from vladdb.engine.database import connect
from vladdb.errors import VladdbError
from vladdb.inputs.remote import expressions
from vladdb.inputs.remote.fetching import Remote, write_batches
from vladdb.text import identifier


@contextmanager
def opened(data: Any, where: str) -> Iterator[Remote]:
    with connect() as own:
        if _is(data, "ibis", "Table"):
            yield expressions.remote(data)
        elif _is(data, "pyspark.sql", "DataFrame"):
            yield Remote(data.columns, partial(_save_spark, data))
        elif _is(data, "pandas", "DataFrame"):
            # DuckDB takes columns of mixed objects, which Arrow refuses. It is shown none that it need not know.
            frame = data.reset_index([name for name in data.index.names if name not in (None, *data.columns)])
            frame = frame.rename(columns=str)
            yield Remote(list(frame.columns), lambda names, path: _save(own.from_df(frame[names]), names, path))
        elif isinstance(data, DuckDBPyRelation):
            yield relation(data)
        elif (
            hasattr(data, "__arrow_c_stream__")
            or _is(data, "pyarrow.dataset", "Dataset")
            or _is(data, "polars", "LazyFrame")
        ):
            with urls.explained(f"{where}: cannot be read", "Give its columns plain types."):
                rows = own.register("data", data).table("data")
            yield relation(rows)
        else:
            raise VladdbError(
                f"{where}: has the type {type(data).__name__}. Give an Ibis table, Arrow data, a DuckDB relation, "
                "or a pandas, Polars or Spark frame."
            )


def relation(rows: DuckDBPyRelation) -> Remote:
    return Remote(rows.columns, partial(_save, rows))


def _is(data: object, module: str, kind: str) -> bool:
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], kind))


def _save(rows: DuckDBPyRelation, names: list[str], path: Path) -> None:
    # Parquet would round 128-bit integers, and so merge identifiers.
    wide = {name for name, kind in zip(rows.columns, rows.types, strict=True) if str(kind).endswith("HUGEINT")}
    picked = [f"{identifier(name)}{'::varchar' * (name in wide)} as {identifier(name)}" for name in names]
    rows.select(", ".join(picked)).write_parquet(str(path))


def _save_spark(frame: Any, names: list[str], path: Path) -> None:
    rows = frame.select([f"`{name.replace('`', '``')}`" for name in names]).toArrow()
    write_batches(rows.schema, rows.to_batches(), path)
