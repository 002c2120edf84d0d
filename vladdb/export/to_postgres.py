"""Replaces the rows of the tables in PostgreSQL. The tables stay, and with them their grants, views and indexes."""

from collections.abc import Sequence
from typing import Any

from vladdb.connections import urls
from vladdb.connections.postgres import rows, session
from vladdb.engine.catalogue import USERS_COLUMN
from vladdb.engine.database import Connection
from vladdb.engine.progress import tracking
from vladdb.errors import VladdbError
from vladdb.export.tables import MARK, RUNS, Exported, check_all_ours, check_same_project, refuse_added_columns
from vladdb.text import identifier, literal

# DuckDB's types, as PostgreSQL's catalogue spells them.
TYPES = {
    "BOOLEAN": "boolean",
    "SMALLINT": "smallint",
    "INTEGER": "integer",
    "BIGINT": "bigint",
    "FLOAT": "real",
    "DOUBLE": "double precision",
    "DATE": "date",
    "TIMESTAMP": "timestamp without time zone",
    "VARCHAR": "text",
}
_COMMENTS = """
select relname::text, case when relkind = 'r' then obj_description(pg_class.oid, 'pg_class') end
from pg_class inner join pg_namespace on pg_namespace.oid = relnamespace where nspname = $1
"""
_COLUMNS = """
select attname::text, format_type(atttypid, atttypmod) from pg_attribute
where attrelid = to_regclass($1) and attnum > 0 and not attisdropped
"""
# Foreign keys that would stop the rows' deletion, or pass it on to their own table.
_TIED = """
select relname::text, conname::text, conrelid::regclass::text from pg_constraint
inner join pg_class on pg_class.oid = confrelid inner join pg_namespace on pg_namespace.oid = relnamespace
where nspname = $1 and contype = 'f' and not (condeferrable and confdeltype = 'a') order by 1, 2
"""


def write(results: Connection, tables: Sequence[Exported], url: str, schema: str) -> None:
    remedy = "No part of a run was written. The account must own the tables, and may need to create in the schema."
    with (
        session("vladdb export", url) as cursor,
        urls.explained(f"The export to {urls.shown(url)} failed", remedy, url),
        tracking("exporting", len(tables)) as advance,
    ):
        # A second export waits here, and must then see the first one's rows if it is to delete them.
        cursor.execute("set transaction isolation level read committed")
        rows(cursor, "select pg_advisory_xact_lock(hashtext('vladdb'), hashtext($1))::text", schema)
        check_all_ours(tables, comments := dict(rows(cursor, _COMMENTS, schema)), schema)
        runs = rows(cursor, RUNS.format(identifier(schema))) if (comments.get("runs") or "").endswith(MARK) else []
        check_same_project(results, tables, comments, runs, schema)
        refuse_added_columns({table.name: _filled_by_others(cursor, table, schema) for table in tables}, schema)
        _check_foreign_keys(cursor, tables, schema)
        cursor.execute("set constraints all deferred")
        # IF NOT EXISTS would need the right to create a schema, even where it exists.
        if not rows(cursor, "select 1 from pg_namespace where nspname = $1", schema):
            cursor.execute(f"create schema {identifier(schema)}")
        for table in tables:
            _replace(cursor, results, table, schema)
            advance(1, table.name)
        cursor.connection.commit()


def _filled_by_others(cursor: Any, table: Exported, schema: str) -> list[str]:
    """Added columns that hold any value. A generated one, or one that defaults to the time, is filled again."""
    place = f"{identifier(schema)}.{identifier(table.name)}"
    by_hand = " and attgenerated = '' and not (atthasdef and format_type(atttypid, null) like 'timestamp%')"
    by_hand += f" and col_description(attrelid, attnum) is distinct from {literal(USERS_COLUMN)}"
    added = [column for column, _ in rows(cursor, _COLUMNS + by_hand, place) if column not in table.types]
    return [
        each for each in added if rows(cursor, f"select 1 from {place} where {identifier(each)} is not null limit 1")
    ]


def _check_foreign_keys(cursor: Any, tables: Sequence[Exported], schema: str) -> None:
    names = {table.name for table in tables}
    if problems := [
        f'The foreign key "{key}" of {other} refers to {name}, whose rows each export replaces. Nothing was written. '
        "Drop the key, or make it DEFERRABLE with no ON DELETE action."
        for name, key, other in rows(cursor, _TIED, schema)
        if name in names
    ]:
        raise VladdbError(*problems)


def _replace(cursor: Any, results: Connection, table: Exported, schema: str) -> None:
    place = f"{identifier(schema)}.{identifier(table.name)}"
    types = {column: TYPES[kind] for column, kind in table.types.items()}
    if existing := dict(rows(cursor, _COLUMNS, place)):
        # A table cannot be altered once a deferred check of its rows is pending.
        for column, kind in types.items():
            if column not in existing:
                cursor.execute(f"alter table {place} add {identifier(column)} {kind}")
        # TRUNCATE would block readers, and show an empty table to one whose snapshot is older.
        cursor.execute(f"delete from {place}")
        for column, kind in types.items():
            if existing.get(column, kind) != kind:
                cursor.execute(f"alter table {place} alter {identifier(column)} type {kind} using null")
    else:
        cursor.execute(f"create table {place} {table.definition(types)}")
    for statement in table.commenting(place):
        cursor.execute(statement)
    # PostgreSQL's text cannot hold a NUL, which a rejected value may.
    values = ", ".join(
        f"replace({name}, chr(0), chr(65533)) as {name}" if kind == "text" else name
        for name, kind in zip(map(identifier, types), types.values(), strict=True)
    )
    batches = results.sql(f"select {values} from {table.rows}").to_arrow_reader(100_000)
    cursor.adbc_ingest(table.name, batches, mode="append", db_schema_name=schema)
