"""What has happened since someone last acknowledged it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from vladdb.engine.database import Connection
from vladdb.paths import SQL
from vladdb.results import connect_to_results
from vladdb.text import literal

Change = dict[str, Any]


def unacknowledged(folder: Path) -> list[Change]:
    with connect_to_results(folder) as connection:
        return _read(connection)


@contextmanager
def acknowledging(folder: Path) -> Iterator[list[Change]]:
    """Yields the changes, and acknowledges them once the block has shown them."""
    from vladdb.commands.review import recording
    from vladdb.engine.runner import run

    with recording(folder) as record:
        connection = record.connection
        connection.execute("create table changes as from stored_changes")
        run(connection, ["alerts"])
        found = _read(connection)
        yield found
        if found:
            connection.execute(f"""
                insert into changes by name
                select * exclude (check_data_first) replace (
                    (select count(*) from changes) + row_number() over (order by alert_id) as change_id
                )
                from ({_query()}) where kind = 'fell_due';
                update changes set acknowledged = true""")
            record.publish(["changes"], "changes")


def _query() -> str:
    return (
        (SQL / "queries" / "unacknowledged.sql")
        .read_text(encoding="utf-8")
        .replace("$today", f"date {literal(date.today())}")
    )


def _read(connection: Connection) -> list[Change]:
    found = connection.sql(_query())
    return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]
