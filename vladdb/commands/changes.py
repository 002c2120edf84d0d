"""What has happened since someone last acknowledged it."""

import re
from calendar import month_name
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from vladdb.engine.database import Connection
from vladdb.paths import SQL
from vladdb.results import connect_to_results
from vladdb.text import literal

Change = dict[str, Any]
_FIGURES = re.compile("|".join([r"\b\d[\d,.-]*", *month_name[1:]]))
_ALIKE = ("appeared", "returned", "rose", "extended")  # Whatever each alert is compared with.


def unacknowledged(folder: Path) -> list[Change]:
    with connect_to_results(folder) as connection:
        return _read(connection)


@contextmanager
def acknowledging(folder: Path) -> Iterator[list[Change]]:
    """Yields the changes, and acknowledges them once the block has shown them."""
    from vladdb.commands.review import recording
    from vladdb.engine.runner import run
    from vladdb.engine.steps import published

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
                update changes set acknowledged = true;
                create or replace table changes as {published("changes", "from changes")}""")
            record.publish(["changes"], "changes")


def said_once(changes: Iterable[Change]) -> list[Change]:
    """For people to read. What differs only in its figures is said once for a unit, and the rest are `likewise`."""
    said: dict[tuple[object, ...], dict[object, Change]] = {}
    for change in changes:
        wording = None if change["kind"] in _ALIKE else _FIGURES.sub("", change["message"])
        key = (wording, *(change[name] for name in ("unit", "kind", "direction", "check_data_first")))
        # Two findings in one indicator are two matters. Of one alert's changes, the latest stands.
        if not change["alert_id"] and change["indicator"] in said.get(key, {}):
            key = (*key, change["message"])
        said.setdefault(key, {})[change["alert_id"] or change["indicator"]] = change
    return [first | {"likewise": rest} for first, *rest in (alike.values() for alike in said.values())]


def _query() -> str:
    return (
        (SQL / "queries" / "unacknowledged.sql")
        .read_text(encoding="utf-8")
        .replace("$today", f"date {literal(date.today())}")
    )


def _read(connection: Connection) -> list[Change]:
    found = connection.sql(_query())
    return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]
