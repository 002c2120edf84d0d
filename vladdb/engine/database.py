"""Opens DuckDB as every command needs it."""

import json
from pathlib import Path
from typing import Any

import duckdb

from vladdb.errors import VladdbError
from vladdb.text import literal

Connection = duckdb.DuckDBPyConnection


def connect() -> Connection:
    """A fresh in-memory database. Files are attached to it, since `duckdb.connect(path)` may return an older run."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    return connection


def attach(connection: Connection, path: Path, name: str, write: bool = False, is_draft: bool = False) -> None:
    """A file is written in the storage format that DuckDB 1.0 and all later clients read.

    A draft is thrown away after a crash, so it needs no write-ahead log. It must be checkpointed.
    """
    options = "storage_version 'v1.0.0'" if write else "read_only"
    if is_draft:
        options += ", recovery_mode no_wal_writes"
    connection.execute(f"attach {literal(path.absolute())} as {name} (type duckdb, {options})")


def table_names(connection: Connection, database: str = "memory") -> list[str]:
    """The tables and views."""
    query = f"select table_name from information_schema.tables where table_catalog = {literal(database)}"
    return [name for (name,) in connection.execute(f"{query} and table_schema = 'main' order by 1").fetchall()]


def tables_read(connection: Connection, query: str) -> tuple[set[str], set[str]]:
    """The tables that a select statement names, and the common table expressions that it defines, in lower case."""
    named: set[str] = set()
    own: set[str] = set()

    def note(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "BASE_TABLE":
            named.add(node["table_name"].lower())
        own.update(each["key"].lower() for each in node.get("cte_map", {}).get("map", []))
        return node

    ((tree,),) = connection.execute(f"select json_serialize_sql({literal(query)})").fetchall()
    if (parsed := json.loads(tree, object_hook=note))["error"]:
        raise VladdbError(f"Give a select statement. {parsed['error_message']}")
    return named, own
