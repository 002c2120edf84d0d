"""Reads result tables as plain rows, and checks the names that a caller asks for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from vladdb.errors import VladdbError, suggestion

if TYPE_CHECKING:
    from vladdb.results import Results

Row = dict[str, Any]
QUERIES = Path(__file__).with_name("queries")


def rows(results: Results, query: str | Path, **parameters: object) -> list[Row]:
    """The rows of a query or a query file."""
    return list(_table(results, query, parameters).to_pylist())


def batches(results: Results, query: Path, column: str, **parameters: object) -> Iterator[tuple[Any, list[Row]]]:
    """The rows for each value of the column that a query is sorted by. Only one batch is in Python at a time."""
    table = _table(results, query, parameters)
    rest, start = table.drop_columns(column), 0
    for batch in pc.value_counts(table[column]).to_pylist():
        yield batch["values"], rest.slice(start, batch["counts"]).to_pylist()
        start += batch["counts"]


def _table(results: Results, query: str | Path, parameters: Row) -> pa.Table:
    """JSON has no decimals and no infinity, so they become numbers and None."""
    text = query.read_text(encoding="utf-8") if isinstance(query, Path) else query
    table = results.sql(text, parameters or None)
    for place, field in enumerate(table.schema):
        if pa.types.is_decimal(field.type) and not field.type.scale:
            table = table.set_column(place, field.name, table[place].cast(pa.int64()))
        elif pa.types.is_decimal(field.type) or pa.types.is_floating(field.type):
            numbers = table[place].cast(pa.float64())
            table = table.set_column(place, field.name, pc.if_else(pc.is_finite(numbers), numbers, None))
    return table


def grouped(found: Iterable[Row], *columns: str) -> dict[Any, list[Row]]:
    """Rows by their value in one column, or by the tuple of their values in several."""
    groups: dict[Any, list[Row]] = {}
    for row in found:
        key = tuple(row[column] for column in columns)
        groups.setdefault(key if len(key) > 1 else key[0], []).append(row)
    return groups


def from_project(results: Results) -> bool:
    """False for the results of `vladdb.monitor`, which hold only the curves, limits and signals."""
    return "indicators" in results.tables


def project_label(results: Results) -> str | None:
    if not from_project(results):
        return None
    label: str | None = rows(results, "select arg_max_null(label, run_id) as label from runs")[0]["label"]
    return label


def described(results: Results, indicator: str) -> Row:
    """The indicator's row. The results of `vladdb.monitor` have none, so one is made up for them."""
    if from_project(results):
        found = rows(results, "from indicators")
    else:
        found = rows(results, "select distinct indicator, 'VLAD' as title, 'events' as event_name from vlad")
    known = {row["indicator"]: row for row in found}
    check_choice("indicator", indicator, known)
    return known[indicator]


def check_results(indicator: Row) -> None:
    if problem := indicator.get("problem"):
        raise VladdbError(f'The indicator "{indicator["indicator"]}" has no results. {problem}')


def chart_rows(results: Results, indicator: Row, query: str, absent: str) -> list[Row]:
    """The rows that a chart draws. `absent` says what the indicator lacks if there are none."""
    if not from_project(results):
        raise VladdbError("The results of vladdb.monitor have only VLADs. For other charts, build a project.")
    found = rows(results, QUERIES / f"{query}.sql", indicator=indicator["indicator"])
    if not found:
        raise NothingToDrawError(f'The indicator "{indicator["indicator"]}" has {absent}')
    return found


class NothingToDrawError(VladdbError):
    """The indicator has no rows for this kind of chart, so the report leaves it out."""


def check_choice(what: str, value: str, choices: Iterable[str]) -> None:
    known = list(choices)
    if value not in known:
        raise VladdbError(f'There is no {what} "{value}". {suggestion(str(value), known)}')


def check_unit(unit: str, names: dict[str, str], where: str = "") -> None:
    """`names` holds each unit's name by its identifier. Readers know the names, so a name leads to its identifier."""
    if unit in names:
        return
    named = [code for code, name in names.items() if unit.casefold() in name.casefold()]
    # A hospital's name is part of its wards' names too.
    named = [code for code in named if unit.casefold() == names[code].casefold()] or named
    advice = f'Did you mean "{named[0]}"?' if len(named) == 1 else suggestion(unit, names)
    raise VladdbError(f'There is no unit "{unit}"{where}. {advice}')
