"""Sets the time zone in which dates are read, and finds the columns whose days depend on it."""

import re
from collections.abc import Iterable

import duckdb

from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.table import Table
from vladdb.text import literal

ZONED = "TIMESTAMP WITH TIME ZONE"
_MAY_BE_UTC = re.compile(r"(Z|UTC|GMT|[+-]00(:?00)?)$", re.IGNORECASE)


def set_time_zone(connection: duckdb.DuckDBPyConnection, time_zone: str | None) -> None:
    """It governs DuckDB's own casts, and so those of a mapping too."""
    if time_zone is not None:
        # DuckDB also knows short names, but BST is Bangladesh.
        query = "select name from pg_timezone_names() where contains(name, '/') or name = 'UTC'"
        names = [name for (name,) in connection.execute(query).fetchall()]
        if time_zone.lower() not in map(str.lower, names):
            cities = [name for name in names if name.lower().endswith(f"/{time_zone.lower().replace(' ', '_')}")]
            near = suggestion(cities[0] if cities else time_zone, names)
            raise VladdbError(
                f'vladdb.toml: time_zone: "{time_zone}" is not the name of a time zone. '
                + (near if near.startswith("Did you mean") else 'Write one such as "Europe/London".')
            )
    connection.execute(f"set global timezone = {literal(time_zone or 'UTC')}")


def check_typed(connection: duckdb.DuckDBPyConnection, table: Table, names: Iterable[str]) -> None:
    """A column of UTC midnights holds plain dates, which no zone should move."""
    for name in names:
        if name in table.columns and table.columns[name].type == ZONED:
            cell = table.columns[name].sql
            is_timed = f"year({cell}) between 1902 and 2299 and epoch_ms({cell}) % 86400000 <> 0"
            query = f"select {cell}::varchar from {table.rows} where {is_timed} limit 1"
            for (value,) in connection.execute(query).fetchall():
                raise _needs_zone(table, name, value)


def check_text(connection: duckdb.DuckDBPyConnection, table: Table, name: str, sample: Iterable[str]) -> None:
    """A column with any other offset is in local time already, as London's is with +00:00 in winter alone."""
    if any(map(_MAY_BE_UTC.search, sample)):
        cells = f"select {table.columns[name].sql}::varchar as cell from {table.rows}"
        ((example,),) = connection.execute(
            "select if(bool_or(minutes_ahead_of_utc(clock) <> 0), null, min(cell)) "
            f"from (select cell, clock_and_zone(cell) as clock from ({cells}) where not starts_with(cell, '9999')) "
            "where has_zone(clock) and (minutes_since_midnight(clock) <> 0 or minutes_ahead_of_utc(clock) <> 0)"
        ).fetchall()
        if example:
            raise _needs_zone(table, name, example[:200])


def _needs_zone(table: Table, name: str, example: str) -> VladdbError:
    return VladdbError(
        f"{table.file}: {name} has times in UTC, such as {example}, and near midnight the day depends on the zone. "
        'At the top of vladdb.toml, name the hospitals\' zone, such as time_zone = "Europe/London", or "UTC".'
    )
