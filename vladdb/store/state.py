"""Reads and writes state.duckdb: the models, alerts, reviews and runs that outlive a build."""

import filecmp
import logging
import os
import shutil
from collections.abc import Collection
from itertools import count
from pathlib import Path

import duckdb

from vladdb.engine.database import Connection, attach, connect, table_names
from vladdb.errors import VladdbError
from vladdb.paths import SQL
from vladdb.store.access import keep_access
from vladdb.store.atomic import patiently
from vladdb.text import identifier

FORMAT_VERSION = 1 + len(list((SQL / "state" / "migrations").glob("format_*.sql")))
_STEPS = {"alerts": "all_alerts", "fits": "all_fits", "findings": "reader_findings"}
_OF_DEFINITIONS = ("model_groups", "spline_knots")
_OF_MODELS = ("case_mix",)
_OF_UNITS = ("volumes", "baseline_effects", "group_baselines")


def load(connection: Connection, path: Path) -> list[str]:
    """Copy each table in as stored_NAME, empty if there is no state yet. Returns the names."""
    connection.execute("attach ':memory:' as state")
    names = _create(connection)
    for name in names:
        connection.execute(f"create table stored_{name} as from state.{name}")
    connection.execute("detach state")
    if not path.exists():
        return names
    if not os.access(path, os.R_OK):
        raise VladdbError(f"This account may not read {path}. Ask its owner for access, or run vladdb as them.")
    try:
        version = _attach(connection, path)
        if version < FORMAT_VERSION:
            _migrate(connection, version)
        for name in names:
            connection.execute(f"insert into stored_{name} by name from state.{name}")
        connection.execute("detach state")
    except duckdb.Error as error:
        raise VladdbError(
            f"Cannot read {path}, which holds the models, alerts and reviews. Close any program that has it open; "
            f"if it is damaged, restore it from a backup.\n{error}"
        ) from None
    return names


def step_of(table: str) -> str:
    """The step whose rows replace those of a table of the state."""
    return _STEPS.get(table, table)


def next_rows(table: str) -> str:
    """A query of what a table holds after this run. What is kept with a model stays for as long as that model does.

    Units' figures are replaced only from a baseline's records. So a merger is never stored over those that it joined.
    """
    if table not in (*_OF_DEFINITIONS, *_OF_MODELS, *_OF_UNITS):
        return f"from {step_of(table)}"
    key = "indicator" if table in _OF_DEFINITIONS else "indicator, model_id"
    replaced = "(from design_periods where not is_kept)" if table in _OF_UNITS else table
    return f"""
        with staying as (
            from stored_{table}
            semi join (from all_fits where run_id < (select run_id from this_run)) using ({key})
            anti join {replaced} using ({key})
        )
        from staying union all by name from {table} anti join staying using ({key})"""


def save(connection: Connection, path: Path, changed: Collection[str]) -> None:
    """Write a new file, with the rows that this run has for the `changed` tables, and the stored ones of the rest."""
    attach(connection, path, "state", write=True, is_draft=True)
    connection.execute("begin")
    for name in _create(connection):
        columns = ", ".join(map(identifier, connection.sql(f"from state.{name}").columns))
        rows = next_rows(name) if name in changed else f"from stored_{name}"
        connection.execute(f"insert into state.{name} select {columns} from ({rows})")
    connection.execute("commit; checkpoint state; detach state")


def keep_earlier_format(path: Path) -> None:
    """Copy a state of an earlier format to a file beside it, since the release that wrote it cannot read the next."""
    if not path.exists():
        return
    with connect() as connection:
        version = _attach(connection, path)
    if version == FORMAT_VERSION:
        return
    real = path.resolve()
    names = (f"{real.stem}-format-{version}{f'-{number}' * (number > 1)}{real.suffix}" for number in count(1))
    copy = next(each for each in map(real.with_name, names) if not each.exists() or filecmp.cmp(real, each, False))
    for ending in (".wal", ""):
        if (old := Path(f"{real}{ending}")).exists():
            draft = real.with_name(f".{copy.name}{ending}")
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            shutil.copyfile(old, draft)
            keep_access(old, draft)
            patiently(draft.replace, Path(f"{copy}{ending}"))
    logging.getLogger(__name__).warning(
        "%s moves to format %d. The old file is kept as %s.", path, FORMAT_VERSION, copy
    )


def _attach(connection: Connection, path: Path) -> int:
    """Attach the file as `state`, and return its format."""
    attach(connection, path, "state")
    ((version,),) = connection.execute("select max(version) from state.format").fetchall()
    if version not in range(1, FORMAT_VERSION + 1):
        raise VladdbError(
            f"{path} has format version {version}, and this vladdb reads up to {FORMAT_VERSION}. Upgrade vladdb."
        )
    return int(version)


def _migrate(connection: Connection, version: int) -> None:
    """Put a copy in memory in the place of `state`, and take it through each later format."""
    connection.execute(
        "attach ':memory:' as migrated; copy from database state to migrated; detach state; use migrated"
    )
    for later in range(version + 1, FORMAT_VERSION + 1):
        connection.execute((SQL / "state" / "migrations" / f"format_{later}.sql").read_text(encoding="utf-8"))
    connection.execute("use memory; alter database migrated set alias to state")


def _create(connection: Connection) -> list[str]:
    connection.execute(f"use state;\n{(SQL / 'state' / 'state.sql').read_text(encoding='utf-8')}\nuse memory")
    return [name for name in table_names(connection, "state") if name != "format"]
