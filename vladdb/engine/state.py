"""Reads and writes state.duckdb: the models, alerts, reviews and runs that outlive a build."""

import os
from pathlib import Path

import duckdb

from vladdb.engine.database import Connection, attach, table_names
from vladdb.errors import VladdbError
from vladdb.paths import SQL

FORMAT_VERSION = 1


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
        attach(connection, path, "state")
        ((version,),) = connection.execute("select max(version) from state.format").fetchall()
        if version != FORMAT_VERSION:
            raise VladdbError(
                f"{path} has format version {version}, and this vladdb reads {FORMAT_VERSION}. Upgrade vladdb."
            )
        for name in names:
            connection.execute(f"insert into stored_{name} by name from state.{name}")
        connection.execute("detach state")
    except duckdb.Error as error:
        raise VladdbError(
            f"Cannot read {path}, which holds the models, alerts and reviews. Close any program that has it open; "
            f"if it is damaged, restore it from a backup.\n{error}"
        ) from None
    return names


def save(connection: Connection, path: Path) -> None:
    """Write a new file from each next_NAME, or from stored_NAME where no step has made one."""
    made = table_names(connection)
    attach(connection, path, "state", write=True)
    connection.execute("begin")
    for name in _create(connection):
        source = f"next_{name}" if f"next_{name}" in made else f"stored_{name}"
        connection.execute(f"insert into state.{name} by name from {source}")
    connection.execute("commit; checkpoint state; detach state")


def _create(connection: Connection) -> list[str]:
    connection.execute(f"use state;\n{(SQL / 'state.sql').read_text(encoding='utf-8')}\nuse memory")
    return [name for name in table_names(connection, "state") if name != "format"]
