"""Helpers that convert between the Arrow tables that steps exchange and the NumPy arrays that the statistics use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.matrices import Floats, Ints


def rows_of(table: pa.Table, value: object, column: str = "indicator") -> pa.Table:
    return table.filter(pc.equal(table[column], value))


def numbers(table: pa.Table, *columns: str) -> list[Floats]:
    return [table[name].to_numpy().astype(float) for name in columns]


def numbered(table: pa.Table, column: str) -> tuple[Ints, pa.Array]:
    """A number from 0 for each row's value, and the values in that order."""
    encoded = table[column].combine_chunks().dictionary_encode()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary


def counts_by(
    table: pa.Table, column: str, key: str, *within: str
) -> Iterator[tuple[Any, pa.Table, pa.Array, RiskCounts]]:
    """For each value of `column`: that value, its rows, their distinct values of `key`, and their counts numbered by
    key. The rows are sorted, so that the order of the extract cannot change any sum."""
    for value in sorted(pc.unique(table[column]).to_pylist()):
        rows = rows_of(table, value, column).sort_by([(name, "ascending") for name in (key, *within, "risk")])
        unit, keys = numbered(rows, key)
        yield value, rows, keys, RiskCounts(unit, *numbers(rows, "cases", "events", "risk"))


def table_of(schema: pa.Schema, **columns: object) -> pa.Table:
    """A table from its columns. Each is an array, in which NaN means null, or one value for every row."""
    arrays = {name: each for name, each in columns.items() if isinstance(each, np.ndarray | pa.Array | pa.ChunkedArray)}
    size = len(next(iter(arrays.values())))
    repeated = {name: [value] * size for name, value in columns.items() if name not in arrays}
    floats = {
        name: pa.array(each, mask=np.isnan(each)) for name, each in arrays.items() if isinstance(each, np.ndarray)
    }
    return pa.table(arrays | floats | repeated, schema=schema)
