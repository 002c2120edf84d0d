"""Describes exported results to a dbt project, as its source `vladdb`."""

from collections.abc import Sequence
from pathlib import Path

from vladdb.dbt.models import as_yaml, verbatim
from vladdb.errors import VladdbError
from vladdb.export.tables import Exported
from vladdb.store import atomic, written

_HEADING = "# Written by `vladdb export --dbt-sources`, which replaces it.\n"


def check_place(path: Path) -> None:
    try:
        if not path.parent.is_dir():
            raise VladdbError(f"{path.parent} is not a folder. Name a file among the dbt project's models.")
        if path.exists() and not path.read_text(encoding="utf-8", errors="replace").startswith(_HEADING):
            raise VladdbError(f"`vladdb export` did not write {path}. Name a new file, such as models/vladdb.yml.")
    except OSError as error:
        raise VladdbError(f"Cannot use {path}: {error.strerror}. Name another file.") from None


def write_sources(path: Path, schema: str, tables: Sequence[Exported]) -> None:
    source = {
        "name": "vladdb",
        "schema": verbatim(schema),
        "quoting": {"schema": True, "identifier": True},
        "tables": [
            {
                "name": table.name,
                "description": verbatim(f"{table.about} Key: {', '.join(table.key)}."),
                "columns": [
                    {"name": column, "description": verbatim(comment), "quote": True}
                    for column, comment in table.comments.items()
                ],
            }
            for table in tables
        ],
    }
    try:
        # It lies among dbt's models, where a second .yml file would be read too.
        written.set_aside(path.parent, [path], ending=".txt")
        atomic.write(path, (_HEADING + as_yaml(sources=[source])).encode())
        written.record(path.parent, [path])
    except OSError as error:
        raise VladdbError(f"The results are exported, but {path} cannot be written: {error.strerror}.") from None
