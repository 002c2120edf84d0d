"""VLADs, limits and signals for cases that already have a risk, with no project folder."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import duckdb
import pyarrow as pa
from pydantic import ValidationError

from vladdb.definitions.messages import explain
from vladdb.definitions.rows import limit_rows
from vladdb.definitions.schema import Monitor
from vladdb.engine.database import Connection, connect
from vladdb.engine.runner import insert, run, workspace
from vladdb.errors import VladdbError, suggestion
from vladdb.paths import SQL
from vladdb.results import Results
from vladdb.text import identifier, literal

_TABLES = ["vlad", "vlad_limits", "signals", "run_lengths", "unit_limits", "signal_summary"]
_INDICATOR = "monitor"


def monitor(
    data: Any,
    *,
    order: str,
    observed: str,
    expected: str,
    unit: str | None = None,
    episode_id: str | None = None,
    limits: Sequence[Mapping[str, object]] | None = None,
    reset: Literal["zero", "half", "carry"] = "zero",
    head_start: float = 0.0,
    connection: Connection | None = None,
) -> Results:
    """Chart `data`: an Arrow table, a pandas or Polars frame, a DuckDB relation, or a table's name in `connection`.

    `order` (dates, times or numbers), `observed` (0 or 1), `expected` (0 to 1), `unit` and `episode_id` name its
    columns. Ties in `order` go by `episode_id` as text, and then by row. `limits`, `reset` and `head_start` are as in
    vladdb.toml. The results have one indicator, called "monitor".
    """
    settings = _settings({"reset": reset, "head_start": head_start} | ({} if limits is None else {"limits": limits}))
    columns = {"order": order, "observed": observed, "expected": expected, "unit": unit, "episode_id": episode_id}
    definition = {"indicator": _INDICATOR, "reset": reset, "head_start": head_start}
    made = connect()
    with tempfile.TemporaryDirectory() as scratch, workspace(Path(scratch)) as work:
        work.register("data", _scannable(data, connection, set(columns.values())))
        _take(work, {role: name for role, name in columns.items() if name is not None})
        insert(work, {"monitor_definitions": [definition], "limits": limit_rows(_INDICATOR, settings)})
        work.execute((SQL / "queries" / "adhoc.sql").read_text(encoding="utf-8"))
        run(work, _TABLES)
        for name in _TABLES:
            made.from_arrow(work.table(name).to_arrow_table()).create(name)
    return Results(made, None)


def _settings(written: dict[str, Any]) -> Monitor:
    if isinstance(written.get("limits"), tuple):
        written["limits"] = list(written["limits"])
    try:
        return Monitor.model_validate(written)
    except ValidationError as error:
        raise VladdbError(*(text.removeprefix("vladdb.toml: ") for text in explain(error, Monitor))) from None


def _scannable(data: Any, connection: Connection | None, names: set[str | None]) -> object:
    if isinstance(data, str) and connection is not None:
        try:
            data = connection.table(data)
        except duckdb.Error as error:
            raise VladdbError(str(error)) from None
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        # DuckDB takes its columns of mixed objects, which Arrow refuses. Others, which it may not know, are blanked.
        return data.assign(**{name: 0 for name in data.columns if isinstance(name, str) and name not in names})
    if not hasattr(data, "__arrow_c_stream__"):
        raise VladdbError(
            f"data is a {type(data).__name__}. Give an Arrow table, a pandas or Polars frame, a DuckDB relation, "
            "or a table's name with connection=."
        )
    return pa.table(data)


def _take(work: Connection, columns: dict[str, str]) -> None:
    """Copy the named columns into `given`, and refuse any value that would have to be guessed or skipped."""
    types = {name: kind for name, kind, *_ in work.execute("describe data").fetchall()}
    for role, name in columns.items():
        if name not in types:
            raise VladdbError(f'{role}="{name}" is not a column of the data. {suggestion(str(name), types)}')
    given = {"unit": "'all'", "episode_id": "null"} | {role: identifier(name) for role, name in columns.items()}
    order, kind = given["order"], types[columns["order"]]
    if kind == "VARCHAR" or kind.startswith("ENUM"):  # As text, 10 would come before 9.
        order = rf"if(regexp_matches({order}::text, '^\d{{4}}-'), try_cast({order}::text as timestamp), null)"
    dated = kind.startswith(("VARCHAR", "ENUM", "DATE", "TIMESTAMP"))
    outcome, risk = (f"try_cast({given[role]} as double)" for role in ("observed", "expected"))
    rules = {
        "order": (f"({order})::text not in ('nan', 'infinity', '-infinity')", "a date, a time or a number"),
        "observed": (f"{outcome} in (0, 1)", "0, 1, true or false"),
        "expected": (f"{risk} between 0 and 1", "a risk from 0 to 1"),
        "unit": (f"{given['unit']} is not null", "a unit"),
        "episode_id": (f"{given['episode_id']} is not null", "an identifier"),
    }
    faults = " ".join(
        f"when ({rules[role][0]}) is not true then {{'role': {literal(role)}, 'value': {given[role]}::text}}"
        for role in columns
    )
    work.execute(f"""
        create table given as select
            row_number() over () as given_row, {given["unit"]}::text as unit, {given["episode_id"]}::text as episode_id,
            {order} as sort_key, {order if dated else "null"}::date as discharged,
            {outcome} as observed, {risk} as expected, case {faults} end as fault
        from data""")
    first_fault = "select given_row, fault.role, fault.value, count(*) over () from given where fault is not null"
    for place, role, value, count in work.execute(f"{first_fault} order by 1 limit 1").fetchall():
        raise VladdbError(
            f"Row {place} has {'nothing' if value is None else repr(value)} in {columns[role]}, where {role}= needs "
            f"{rules[role][1]}. Mend or drop the rows at fault: {count:,} in all."
        )
    if not work.execute("select count(*) from given").fetchall()[0][0]:
        raise VladdbError("The data has no rows.")
