"""Replaces the tables in a DuckDB file. Its views name their tables, and so outlive them."""

from collections.abc import Sequence
from pathlib import Path

from vladdb.connections import urls
from vladdb.engine.database import Connection, attach
from vladdb.engine.progress import tracking
from vladdb.export.tables import Exported, check_all_ours
from vladdb.text import identifier, literal

_COMMENTS = """
select lower(table_name), if(table_type = 'BASE TABLE', table_comment, null) from information_schema.tables
where table_catalog = 'destination' and lower(table_schema) = lower($1)
"""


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
        check_all_ours(tables, dict(results.execute(_COMMENTS, [schema]).fetchall()), schema)
        results.execute(f"create schema if not exists destination.{identifier(schema)}")
        for table in tables:
            place = f"destination.{identifier(schema)}.{identifier(table.name)}"
            results.execute(f"create or replace table {place} {table.definition(table.types)}")
            results.execute(f"insert into {place} from {identifier(table.name)}").fetchall()
            results.execute(";".join(table.commenting(place)))
            advance(1, table.name)
        results.execute("commit")
