"""The main job: from a project's extract to its published results."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from vladdb import __version__
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import Project, load
from vladdb.definitions.rows import as_rows, digest
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection
from vladdb.engine.runner import insert, run, workspace
from vladdb.engine.steps import all_steps
from vladdb.errors import VladdbError
from vladdb.functions import functions
from vladdb.inputs import reading
from vladdb.inputs.hashes import hashing, mapping_hash
from vladdb.inputs.model_files import with_model_files
from vladdb.results import Results, open
from vladdb.store import state
from vladdb.store.folder import STATE, ProjectFolder
from vladdb.store.publish import publishing
from vladdb.store.restored import keep_published_reviews

_ABOUT_THE_RUN = ["runs", "run_steps"]
_READ_AFTERWARDS = ["design_periods", "extract_span", "input_counts"]


def build(
    folder: str | os.PathLike[str] = ".",
    *,
    refit: bool = False,
    memory_limit: str | None = None,
    threads: int | None = None,
    sources: Mapping[str, object] | None = None,
) -> Results:
    """Build the project in `folder`, and publish its results and state. If anything fails, both stay as they were.

    `refit` replaces the stored risk models. Past `memory_limit`, such as "4GB", the work spills to disk.
    `sources` maps the names of sources or inputs to Ibis tables, Arrow data or frames, which are read in their place.
    """
    if sources is not None and not (isinstance(sources, Mapping) and all(isinstance(name, str) for name in sources)):
        raise VladdbError('sources= takes names and their tables, such as {"admissions": table}.')
    started = time.perf_counter()
    project = load(Path(folder))
    home = ProjectFolder(project.folder)
    with (
        home.writing(),
        workspace(home.scratch, memory_limit, threads) as connection,
        publishing(connection, home.drafts) as publish,
    ):
        with prepared(connection, project, home.scratch, refit, sources, is_hashed=True) as stored:
            targets = [*result_tables(), *map(state.step_of, stored), *audits(), *_READ_AFTERWARDS]
            times = run(connection, [name for name in targets if name not in _ABOUT_THE_RUN], publish)
        insert(connection, {"step_times": times})
        connection.execute(f"update this_run set seconds = {time.perf_counter() - started}")
        run(connection, _ABOUT_THE_RUN, publish)
        connection.execute(f"use results;\n{functions()}\nuse memory")
        state.keep_earlier_format(home.state)
        state.save(connection, home.drafts[STATE], stored)
    return open(folder)


def audits() -> list[str]:
    return [name for name, step in all_steps().items() if step.is_audit]


@contextmanager
def prepared(
    connection: Connection,
    project: Project,
    scratch: Path,
    refit: bool,
    sources: Mapping[str, object] | None = None,
    is_hashed: bool = False,
) -> Iterator[list[str]]:
    """Give the steps what they start from: definitions, inputs and the state, whose tables it yields.

    Only a run that is recorded needs the hash of its inputs.
    """
    project = with_model_files(project)
    needs = Needs.of(project.indicators)
    definitions = as_rows(project.settings, project.indicators, mapping_hash(project))
    home = ProjectFolder(project.folder)
    stored = state.load(connection, home.state)
    keep_published_reviews(connection, home)
    ((run_id,),) = connection.execute("select coalesce(max(run_id), 0) + 1 from stored_runs").fetchall()
    this_run = {
        "run_id": run_id,
        "started_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "vladdb_version": __version__,
        "duckdb_version": duckdb.__version__,
        "definitions_hash": digest(definitions),
        "refit": refit,
        "label": project.settings.label,
    }
    insert(connection, {**definitions, "this_run": [this_run]})
    with (
        reading(connection, project, needs, scratch, sources) as files,
        hashing(files if is_hashed else []) as inputs_hash,
    ):
        yield stored
        connection.execute("update this_run set inputs_hash = ?", [inputs_hash.result()])
