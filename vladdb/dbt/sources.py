"""Describes exported results to a dbt project, as its source `vladdb`."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from vladdb.dbt.models import verbatim
from vladdb.errors import VladdbError
from vladdb.export.tables import Exported
from vladdb.store import atomic, written
from vladdb.text import identifier

_HEADING = "# Written by `vladdb export --dbt-sources`, which replaces it.\n"
_FRESH_DAYS = 35  # A monthly build, with a few days to spare.


def check_place(path: Path) -> None:
    try:
        if not path.parent.is_dir():
            raise VladdbError(f"{path.parent} is not a folder. Name a file among the dbt project's models.")
        if path.exists() and not path.read_text(encoding="utf-8", errors="replace").startswith(_HEADING):
            raise VladdbError(f"`vladdb export` did not write {path}. Name a new file, such as models/vladdb.yml.")
    except OSError as error:
        raise VladdbError(f"Cannot use {path}: {error.strerror}. Name another file.") from None


def write_sources(path: Path, schema: str, tables: Sequence[Exported]) -> None:
    quoting = {"schema": True, "identifier": True}
    source = {"name": "vladdb", "schema": verbatim(schema), "quoting": quoting, "tables": list(map(_described, tables))}
    text = yaml.safe_dump({"version": 2, "sources": [source]}, sort_keys=False, allow_unicode=True, width=120)
    try:
        # It lies among dbt's models, where a second .yml file would be read too.
        written.set_aside(path.parent, [path], ending=".txt")
        atomic.write(path, (_HEADING + text).encode())
        written.record(path.parent, [path])
    except OSError as error:
        raise VladdbError(f"The results are exported, but {path} cannot be written: {error.strerror}.") from None


def _described(table: Exported) -> dict[str, object]:
    """Its key is tested with dbt's own tests, so that the project needs no package."""
    described: dict[str, object] = {"name": table.name, "description": verbatim(table.about)}
    if table.name == "runs":
        freshness = {"warn_after": {"count": _FRESH_DAYS, "period": "day"}}
        described["config"] = {"loaded_at_field": "started_at", "freshness": freshness}
    key = " || '|' || ".join(map(identifier, table.key))
    described["data_tests"] = [
        {"unique": {"name": f"vladdb_key_of_{table.name}", "arguments": {"column_name": f"({key})"}}}
    ]
    described["columns"] = [
        {"name": column, "description": verbatim(comment)}
        | ({"data_tests": ["not_null"], "quote": True} if column in table.key else {})
        for column, comment in table.comments.items()
    ]
    return described
