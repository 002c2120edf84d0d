"""Streams the current version of a Delta table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from vladdb.connections import urls
from vladdb.inputs.remote.fetching import Remote, write_batches


@contextmanager
def opened(place: str, file: str) -> Iterator[Remote]:
    with urls.needing("delta", f"{file}, a Delta table"):
        from deltalake import DeltaTable
    with urls.explained(f"{file}: cannot be opened as a Delta table", "Check its log, and that you may read it."):
        table = DeltaTable(place)

    def save(names: list[str], path: Path) -> None:
        batches = pa.RecordBatchReader.from_stream(table.scan(columns=names))
        write_batches(batches.schema, batches, path)

    yield Remote([field.name for field in table.schema().fields], save)
