"""Checks and documents the result tables in the attached database `results`, and copies them to Parquet."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection, attach
from vladdb.errors import VladdbError
from vladdb.store.folder import PARQUET, RESULTS
from vladdb.text import identifier, literal


@contextmanager
def publishing(connection: Connection, drafts: Mapping[str, Path]) -> Iterator[Callable[[Connection, str], None]]:
    """Attaches the draft of `results`, and yields what to call with each table that is written there."""

    def publish(own: Connection, name: str) -> None:
        audit_key(own, name)
        path, table = literal((drafts[PARQUET] / f"{name}.parquet").absolute()), result_tables()[name]
        own.execute(f"copy results.{name} to {path} (format parquet, write_bloom_filter false)")
        comments = [f"comment on table results.{name} is {literal(table.about)}"] + [
            f"comment on column results.{name}.{identifier(column)} is {literal(table.comment(column))}"
            for column in own.sql(f"from results.{name}").columns
        ]
        own.execute(";".join(["begin", *comments, "commit"]))

    drafts[PARQUET].mkdir(exist_ok=True)
    attach(connection, drafts[RESULTS], "results", write=True, is_draft=True)
    yield publish
    connection.execute("checkpoint results; detach results")


def audit_key(connection: Connection, name: str) -> None:
    columns = [identifier(column) for column in result_tables()[name].key]
    key, empty = ", ".join(columns), " or ".join(f"{column} is null" for column in columns)
    # Hashes are compared first, in a fraction of the memory that the keys would take.
    suspect = f"select count(distinct hash({key})) < count(*) or bool_or({empty}) from results.{name}"
    faulty = f"select {key} from results.{name} group by all having count(*) > 1 or {empty} limit 1"
    if connection.execute(suspect).fetchall()[0][0]:
        for row in connection.execute(faulty).fetchall():
            raise VladdbError(f"The key {row} of {name} is empty or repeated. Please report this fault.")
