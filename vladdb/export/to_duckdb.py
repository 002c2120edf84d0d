"""Replaces the tables in a DuckDB file. Its views name their tables, and so outlive them. Indexes are made again."""

from collections.abc import Sequence
from pathlib import Path

from vladdb.connections import urls
from vladdb.engine.catalogue import USERS_COLUMN
from vladdb.engine.database import Connection, attach
from vladdb.engine.progress import tracking
from vladdb.export.tables import MARK, RUNS, Exported, check_all_ours, check_same_project, refuse_added_columns
from vladdb.text import identifier, literal

_COMMENTS = """
select lower(table_name), if(table_type = 'BASE TABLE', table_comment, null) from information_schema.tables
where table_catalog = 'destination' and lower(table_schema) = lower($1)
"""
_OF_SCHEMA = "where database_name = 'destination' and lower(schema_name) = lower($1) and lower(table_name) = $2"


def write(results: Connection, tables: Sequence[Exported], path: Path, schema: str) -> None:
    remedy = "Check that its folder exists, and close any program that has it open."
    with urls.explained(f"Cannot write to {path}", remedy):
        if path.exists():  # It keeps its storage format.
            results.execute(f"attach {literal(path.absolute())} as destination (type duckdb)")
        else:
            attach(results, path, "destination", write=True)
    failing = urls.explained(f"The export to {path} failed", "Its tables are as they were.")
    with failing, tracking("exporting", len(tables)) as advance:
        results.execute("begin")
        check_all_ours(tables, comments := dict(results.execute(_COMMENTS, [schema]).fetchall()), schema)
        has_runs = (comments.get("runs") or "").endswith(MARK)
        runs = results.execute(RUNS.format(f"destination.{identifier(schema)}")).fetchall() if has_runs else []
        check_same_project(results, tables, comments, runs, schema)

        def listed(query: str, table: Exported) -> list[str]:
            return [value for (value,) in results.execute(f"{query} {_OF_SCHEMA}", [schema, table.name]).fetchall()]

        columns = (
            f"select column_name from (from duckdb_columns() where comment is distinct from {literal(USERS_COLUMN)})"
        )
        added = {table.name: [name for name in listed(columns, table) if name not in table.types] for table in tables}
        refuse_added_columns(added, schema)
        results.execute(f"create schema if not exists destination.{identifier(schema)}")
        for table in tables:
            place = f"destination.{identifier(schema)}.{identifier(table.name)}"
            indexes = listed("select sql from duckdb_indexes()", table)
            results.execute(f"create or replace table {place} {table.definition(table.types)}")
            results.execute(f"insert into {place} from {table.rows}").fetchall()
            results.execute(";".join([*table.commenting(place), "use destination", *indexes, "use results"]))
            advance(1, table.name)
        results.execute("commit")
