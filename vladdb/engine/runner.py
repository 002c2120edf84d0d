"""Runs steps in a scratch database. A table that is already there is taken as given."""

import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from vladdb.definitions.tables import create_tables
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection, connect, table_names
from vladdb.engine.overlap import overlapped
from vladdb.engine.planning import plan, select
from vladdb.engine.progress import tracking
from vladdb.engine.steps import Step
from vladdb.errors import VladdbError
from vladdb.paths import SQL
from vladdb.text import literal

Row = Mapping[str, object]


@contextmanager
def workspace(scratch: Path, memory_limit: str | None = None, threads: int | None = None) -> Iterator[Connection]:
    """A database with the empty definition tables, which spills into `scratch`. Its failures become VladdbErrors."""
    with connect() as connection:
        connection.execute(f"set temp_directory = {literal(scratch.absolute() / 'spill')}")
        if memory_limit is not None:
            if not re.fullmatch(r"(?i)\d+(\.\d+)? ?[KMGT]i?B", memory_limit):
                raise VladdbError(f'The memory limit "{memory_limit}" is not a size. Write one such as 4GB.')
            connection.execute(f"set memory_limit = {literal(memory_limit)}")
        if threads is not None:
            if not 1 <= threads <= 1024:
                raise VladdbError(f"{threads} threads cannot be used. Give a number from 1 to 1024.")
            connection.execute(f"set threads = {threads:d}")
        try:
            connection.execute(create_tables() + (SQL / "run.sql").read_text(encoding="utf-8"))
            yield connection
        except (duckdb.Error, MemoryError) as error:
            where = " ".join(getattr(error, "__notes__", ["The run failed."]))
            if isinstance(error, duckdb.OutOfMemoryException | MemoryError):
                where += " It ran out of memory or of disk to spill to: raise --memory-limit, or lower --threads."
            raise VladdbError(f"{where} Nothing was published.\n{str(error).partition(chr(10))[0]}") from error


def insert(connection: Connection, tables: Mapping[str, Sequence[Row]]) -> None:
    """Add rows to tables that exist. A key that a row lacks is null."""
    for name, rows in tables.items():
        if not rows:
            continue
        schema = connection.sql(f"from {name} limit 0").to_arrow_table().schema
        connection.from_arrow(pa.Table.from_pylist(list(rows), schema)).insert_into(name)


def keys_in_use(connection: Connection) -> set[str]:
    return {key for (key,) in connection.execute("from keys_in_use").fetchall()}


def run(
    connection: Connection, targets: Collection[str], publish: Callable[[Connection, str], None] | None = None
) -> list[Row]:
    """Make the targets, dropping each other table once nothing more reads it. Returns the rows of step_times.

    With `publish`, a result table is written straight into the attached database `results`, read through a view,
    and handed to it at once, while other steps run.
    """
    published = result_tables() if publish else {}
    steps = plan(targets, table_names(connection), keys_in_use(connection))
    readers = Counter(table for step in steps for table in step.reads)
    passing = {step.name: step for step in steps if step.name not in targets and step.name not in published}
    times: list[Row] = []

    def make(own: Connection, step: Step) -> Row:
        started = time.perf_counter()
        try:
            rows = _make(own, step, step.name in published)
            if publish and step.name in published:
                publish(own, step.name)
        except duckdb.Error as error:
            error.add_note(f"The step {step.name} failed.")
            raise
        if step.is_audit and rows:
            raise VladdbError(*(problem for (problem,) in own.execute(f"from {step.name}").fetchall()))
        return {"step": step.name, "seconds": time.perf_counter() - started, "row_count": rows}

    def release(step: Step) -> None:
        """A view holds on to what it reads until it is dropped itself."""
        readers.subtract(step.reads)
        for unread in [passing[table] for table in step.reads if table in passing and not readers[table]]:
            connection.execute(f"drop {'view' if unread.kept_as == 'view' else 'table'} if exists {unread.name}")
            if unread.kept_as == "view":
                release(unread)

    with tracking("reading the inputs", len(steps)) as advance, closing(overlapped(connection, steps, make)) as made:
        for step, timing in made:
            if step.kept_as != "view":
                release(step)
            if step.kept_as == "table":
                times.append(timing)
            advance(1, step.name.replace("_", " "))
    return times


def _make(connection: Connection, step: Step, is_published: bool) -> int:
    if step.kept_as == "view":
        connection.execute(f"create view {step.name} as\n{step.source}")
        return 0
    if isinstance(step.source, str):
        query = select(step)
    else:
        limit = " limit 0" if step.kept_as == "empty" else ""
        made = step.source(*(connection.sql(f"from {name}{limit}").to_arrow_table() for name in step.reads))
        connection.register("made_in_python", made)
        query = "from made_in_python"
    ((rows,),) = connection.execute(f"create table {'results.' * is_published}{step.name} as\n{query}").fetchall()
    if not isinstance(step.source, str):
        connection.unregister("made_in_python")
        pa.default_memory_pool().release_unused()  # Arrow would keep it, on top of DuckDB's limit.
    if is_published:
        connection.execute(f"create view {step.name} as from results.{step.name}")
    return int(rows)
