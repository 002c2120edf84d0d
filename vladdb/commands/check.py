"""Refuses whatever a build would, and changes nothing in the project's folder."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vladdb.commands.build import audits, prepared
from vladdb.definitions.project import load
from vladdb.engine.runner import run, workspace
from vladdb.results import Results


@contextmanager
def checked(folder: Path) -> Iterator[Results]:
    """Profiles and alerts are left out."""
    project = load(folder)
    with tempfile.TemporaryDirectory() as scratch, workspace(Path(scratch)) as connection:
        with prepared(connection, project, Path(scratch), refit=False):
            run(connection, checked_tables())
        yield Results(connection, folder)


def checked_tables() -> list[str]:
    """What a check reports, and the audits. Every step that can refuse a project lies on the way to these."""
    counts = ["row_counts", "source_counts", "rejected_rows"]
    return ["indicators", *counts, "input_findings", "model_findings", *audits()]
