"""Copies the used columns of a table that is kept elsewhere into a Parquet file, so that every scan sees the same."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from vladdb.connections import urls
from vladdb.engine.progress import tracking
from vladdb.errors import VladdbError

ROWS_AT_ONCE = 100_000
WIDEST_DECIMAL = pa.decimal128(38, 15)  # For a number whose scale is not stated. It holds an identifier of 23 digits.


@dataclass(frozen=True)
class Remote:
    names: list[str]
    save: Callable[[list[str], Path], None]  # Writes these columns to this Parquet file.
    url: str = ""  # For the secrets that a message must not show.


# It opens nothing until it is entered.
Opener = AbstractContextManager[Remote]
IsUsed = Callable[[str], bool]


def fetch(opener: Opener, is_used: IsUsed, file: str, copy: Path) -> tuple[list[str], list[str]]:
    """The names of all the columns, and of those in the copy."""
    with tracking(f"fetching {file}"), opener as remote:
        if not remote.names:
            raise VladdbError(f"{file}: has no columns. Check that it is the table you meant.")
        used = list(filter(is_used, remote.names)) or remote.names[:1]
        if twice := [name for name in used if used.count(name) > 1]:
            raise VladdbError(f'{file}: has two columns named "{twice[0]}". Rename or remove one.')
        remedy = "No part of it was used. Mend the cause, or if the connection was lost, run this again."
        with urls.explained(f"{file}: could not be read to its end", remedy, remote.url):
            remote.save(used, copy)
        return remote.names, used


def write_batches(schema: pa.Schema, batches: Iterable[pa.RecordBatch], path: Path) -> None:
    """Each batch is given the schema's types and written while the next arrives."""
    import pyarrow.parquet as pq

    # Ibis goes on calling a column "not null" after an outer join.
    schema = pa.schema([(field.name, field.type) for field in schema])
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer, ThreadPoolExecutor(1) as pool:
        written = pool.submit(lambda: None)
        for batch in batches:
            written.result()
            written = pool.submit(lambda rows: writer.write_batch(rows.cast(schema)), batch)
        written.result()
