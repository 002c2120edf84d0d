"""Passes the host's models through vladdb's reader, which types their values and marks those it cannot read."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyRelation
from pydantic import TypeAdapter

from vladdb import __version__
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import Project
from vladdb.definitions.schema import Settings
from vladdb.definitions.sources import Inputs
from vladdb.engine.database import Connection, connect
from vladdb.errors import VladdbError
from vladdb.inputs import mapping, reading


def reader_settings(project: Project, needs: Needs) -> dict[str, str]:
    """The columns of the `package` seed that `read` uses."""
    formats = {}
    for name, source in project.settings.inputs:
        if source and mapping.is_mapping(source):
            query = mapping.read_query(project.folder, f"inputs.{name}", source)
            source = mapping.with_settings_of(project.settings.sources, source, query)
        if source:
            formats[name] = source.model_dump(include={"date_format", "decimal"}, exclude_none=True)
    return {
        "vladdb_version": __version__,
        "needs": json.dumps(asdict(needs), default=sorted),
        "formats": json.dumps(formats),
        "time_zone": json.dumps(project.settings.time_zone),
    }


def read(table: str, package: DuckDBPyRelation, **supplied: DuckDBPyRelation) -> pa.RecordBatchReader:
    """One of the reader's input_* tables. The package's Python models call this while dbt runs."""
    ((version,),) = package.select("vladdb_version").fetchall()
    if version != __version__:
        raise VladdbError(f"vladdb {version} wrote this package, but dbt runs {__version__}. Run `vladdb dbt` again.")
    ((needs, formats, time_zone),) = package.select("needs, formats, time_zone").fetchall()
    supplied = {name: _needed(table, name, rows) for name, rows in supplied.items()}
    with ExitStack() as stack:
        # The reader changes global settings, so it gets a database of its own.
        connection = stack.enter_context(connect())
        needs = TypeAdapter(Needs).validate_json(needs)
        stack.enter_context(opened(connection, supplied, json.loads(formats), needs, json.loads(time_zone)))
        batches = connection.sql(f"from {table}").to_arrow_reader(100_000)
        return pa.RecordBatchReader.from_batches(batches.schema, _then_close(batches, stack.pop_all()))


def _needed(table: str, name: str, rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """What `table` needs of an input. Mostly that is only its columns, but episodes may borrow from the hospitals."""
    return rows if table == f"input_{name}" or name == "hospitals" else rows.limit(0)


@contextmanager
def opened(
    connection: Connection,
    supplied: Mapping[str, DuckDBPyRelation],
    formats: Mapping[str, dict[str, str]],
    needs: Needs,
    time_zone: str | None = None,
) -> Iterator[None]:
    """Within the block, the connection has the input_* tables."""
    with tempfile.TemporaryDirectory(prefix="vladdb-") as scratch:
        folder = Path(scratch)
        inputs = Inputs.model_validate({name: {"path": name, **formats[name]} for name in supplied})
        settings = Settings.model_construct(inputs=inputs, time_zone=time_zone)
        with reading(connection, Project(folder, settings, {}), needs, folder, supplied):
            yield


def _then_close(batches: pa.RecordBatchReader, stack: ExitStack) -> Iterator[pa.RecordBatch]:
    with stack:
        yield from batches
