"""Reads result tables as plain rows, for the charts and the report."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa
import pyarrow.compute as pc

Row = dict[str, Any]


class ResultTables(Protocol):
    """What charts need of `Results`, which itself draws charts."""

    @property
    def tables(self) -> list[str]: ...

    def sql(self, query: str, parameters: Mapping[str, object] | None = None) -> pa.Table: ...


def rows(results: ResultTables, query: str | Path, **parameters: object) -> list[Row]:
    """The rows of a query or a query file."""
    return list(_table(results, query, parameters).to_pylist())


def batches(results: ResultTables, query: Path, column: str, **parameters: object) -> Iterator[tuple[Any, list[Row]]]:
    """The rows for each value of the column that a query is sorted by. Only one batch is in Python at a time."""
    table = _table(results, query, parameters)
    rest, start = table.drop_columns(column), 0
    for batch in pc.value_counts(table[column]).to_pylist():
        yield batch["values"], rest.slice(start, batch["counts"]).to_pylist()
        start += batch["counts"]


def _table(results: ResultTables, query: str | Path, parameters: Row) -> pa.Table:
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


def from_project(results: ResultTables) -> bool:
    """False for the results of `vladdb.monitor`, which hold only the curves, limits and signals."""
    return "indicators" in results.tables


def base_indicator(indicator: str) -> str:
    """That of vladdb.toml, for one that is published as mortality/I63. A past alert's has no row in `indicators`."""
    return indicator.partition("/")[0]


def unit_words(unit: str, name: str | None) -> str:
    """Names need not be unique, so the identifier goes with them."""
    return unit if name in (None, unit) else f"{name} ({unit})"
