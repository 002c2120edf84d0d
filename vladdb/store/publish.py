"""Checks and documents the result tables in the attached database `results`, and copies them to Parquet."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection
from vladdb.engine.progress import tracking
from vladdb.errors import VladdbError
from vladdb.text import identifier, literal


def finish_results(connection: Connection, names: Collection[str], folder: Path) -> None:
    (folder / "parquet").mkdir(exist_ok=True)

    def export(name: str) -> None:
        with connection.cursor() as own:
            audit_key(own, name)
            path = literal((folder / "parquet" / f"{name}.parquet").absolute())
            own.execute(f"copy results.{name} to {path} (format parquet, write_bloom_filter false)")

    with tracking("checking and publishing", len(names)) as advance, ThreadPoolExecutor(2) as pool:
        for _ in pool.map(export, names):
            advance(1)
    columns = connection.execute(
        "select table_name, column_name from duckdb_columns() where database_name = 'results'"
    ).fetchall()
    tables = result_tables()
    comments = [f"comment on table results.{name} is {literal(tables[name].about)}" for name in names] + [
        f"comment on column results.{name}.{identifier(column)} is {literal(tables[name].comments[column])}"
        for name, column in columns
        if name in names
    ]
    connection.execute(";".join(["begin", *comments, "commit", "checkpoint results", "detach results"]))


def audit_key(connection: Connection, name: str) -> None:
    columns = [identifier(column) for column in result_tables()[name].key]
    key, empty = ", ".join(columns), " or ".join(f"{column} is null" for column in columns)
    # Hashes are compared first, in a fraction of the memory that the keys would take.
    suspect = f"select count(distinct hash({key})) < count(*) or bool_or({empty}) from results.{name}"
    faulty = f"select {key} from results.{name} group by all having count(*) > 1 or {empty} limit 1"
    if connection.execute(suspect).fetchall()[0][0]:
        for row in connection.execute(faulty).fetchall():
            raise VladdbError(f"The key {row} of {name} is empty or repeated. Please report this fault.")
