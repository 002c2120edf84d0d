"""Answers a query as the next build would, by running only the steps that it needs. Nothing in the project changes."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from vladdb.commands.build import audits, prepared
from vladdb.definitions.project import load
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection, table_names, tables_read
from vladdb.engine.planning import ignored, plan
from vladdb.engine.runner import keys_in_use, run, workspace
from vladdb.engine.steps import all_steps
from vladdb.errors import VladdbError, suggestion
from vladdb.results import Results


def preview(
    query: str,
    folder: str | os.PathLike[str] = ".",
    *,
    settings: Mapping[str, object] | None = None,
    sources: Mapping[str, object] | None = None,
) -> pa.Table:
    """Run a query on the result tables that a build of the current extract would publish.

    `settings` overrides keys of vladdb.toml, as in {"monitor.head_start": 0.5}. `sources` is as in `build`.
    """
    with previewed(query, Path(folder), settings, sources) as connection:
        return Results(connection, None).sql(query)


@contextmanager
def previewed(
    query: str, folder: Path, settings: Mapping[str, object] | None, sources: Mapping[str, object] | None = None
) -> Iterator[Connection]:
    """A connection that holds the result tables which the query reads."""
    project = load(folder, settings)
    with tempfile.TemporaryDirectory(prefix="vladdb-") as scratch, workspace(Path(scratch)) as connection:
        wanted = _result_tables_in(connection, query)
        with prepared(connection, project, Path(scratch), refit=False, sources=sources, is_hashed="runs" in wanted):
            run(connection, [*wanted, *_audits_on_the_way(connection, wanted)])
        yield connection


def _result_tables_in(connection: Connection, query: str) -> list[str]:
    """A mistyped name is refused before the extract is read."""
    named, own = tables_read(connection, query)
    for name in sorted(named - own - set(result_tables())):
        raise VladdbError(f'There is no result table "{name}". {suggestion(name, result_tables())}')
    if not (wanted := sorted(named & set(result_tables()))):
        raise VladdbError('The query reads no result table. Try: vladdb preview "from signals"')
    return wanted


def _audits_on_the_way(connection: Connection, wanted: list[str]) -> list[str]:
    """Those of the inputs, and any other that needs no further step."""
    given = table_names(connection)
    steps = plan(wanted, given, keys_in_use(connection))
    at_hand = {*given, *(step.name for step in steps)} - ignored(steps, wanted)
    return [name for name in audits() if (step := all_steps()[name]).stage == "intake" or at_hand >= set(step.reads)]
